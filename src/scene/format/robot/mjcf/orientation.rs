//! The ways to write where something is, and how it is turned.

use glam::{DMat3, DQuat, DVec3, DVec4};

use super::options::Options;
use crate::model::Pose;
use crate::scene::format::robot::Outcome;
use crate::scene::format::robot::keys::Keys;

const ALTERNATIVES: [&str; 4] = ["axisangle", "euler", "xyaxes", "zaxis"];

/// From MuJoCo's order, with w first. `None` if it is zero.
pub fn quaternion([w, x, y, z]: [f64; 4]) -> Option<DQuat> {
    DVec4::new(x, y, z, w).try_normalize().map(DQuat::from_vec4)
}

/// The least turn that takes z there. Straight down, it is about x.
fn z_onto(direction: DVec3) -> DQuat {
    let across = DVec3::Z.cross(direction);
    let axis = if across.length() < 1e-10 { DVec3::X } else { across.normalize() };
    DQuat::from_axis_angle(axis, across.length().atan2(direction.z))
}

impl Options<'_> {
    fn euler(&self, angles: [f64; 3]) -> DQuat {
        self.euler_sequence.bytes().zip(angles).fold(DQuat::IDENTITY, |whole, (letter, angle)| {
            let axis = DVec3::AXES[usize::from(letter.to_ascii_lowercase() - b'x')];
            let turn = DQuat::from_axis_angle(axis, angle * self.angle);
            // A small letter's axis moves with the frame.
            if letter.is_ascii_lowercase() { whole * turn } else { turn * whole }
        })
    }

    /// As in MuJoCo, a default's alternative wins even over the element's own `quat`.
    fn rotation(&self, keys: Keys<'_>) -> Outcome<DQuat> {
        let mut own = ALTERNATIVES.into_iter().chain(["quat"]).filter(|name| keys.own.text(name).is_some());
        if let (Some(one), Some(other)) = (own.next(), own.next()) {
            return Err(keys.fault(other, format!("cannot be given together with `{one}`")));
        }
        let mut layers = keys.layers().rev();
        let name = layers.find_map(|layer| ALTERNATIVES.into_iter().find(|name| layer.text(name).is_some()));
        let name = name.unwrap_or("quat");
        let rotation = match name {
            "euler" => Some(self.euler(keys.numbers(name)?.unwrap_or_default())),
            "zaxis" => Some(z_onto(keys.direction(name, DVec3::Z)?)),
            "axisangle" => keys.numbers(name)?.and_then(|[x, y, z, angle]| {
                Some(DQuat::from_axis_angle(DVec3::new(x, y, z).try_normalize()?, angle * self.angle))
            }),
            "xyaxes" => keys.numbers::<6>(name)?.and_then(|axes| {
                let x = DVec3::from_slice(&axes).try_normalize()?;
                let z = Some(x.cross(DVec3::from_slice(&axes[3..]))).filter(|z| z.length() > 1e-10)?.normalize();
                Some(DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)))
            }),
            _ => quaternion(keys.numbers(name)?.unwrap_or([1.0, 0.0, 0.0, 0.0])),
        };
        rotation.ok_or_else(|| keys.fault(name, "gives no orientation"))
    }

    pub fn pose(&self, keys: Keys<'_>) -> Outcome<Pose> {
        Ok(Pose { position: keys.vector("pos", DVec3::ZERO)?, rotation: self.rotation(keys)? })
    }

    /// Of a geom or a site, and half its length if it has `fromto`.
    pub fn span(&self, keys: Keys<'_>) -> Outcome<(Pose, Option<f64>)> {
        let Some(ends) = keys.numbers::<6>("fromto")? else { return Ok((self.pose(keys)?, None)) };
        let [from, to] = [&ends[..3], &ends[3..]].map(DVec3::from_slice);
        let along = (from - to).try_normalize().ok_or_else(|| keys.fault("fromto", "must be two points apart"))?;
        Ok((Pose { position: from.midpoint(to), rotation: z_onto(along) }, Some(from.distance(to) / 2.0)))
    }
}
