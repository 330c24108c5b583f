//! The AABB of the space that a body may touch during a step.

use glam::DVec3;

use super::travel::{Horizon, Travel};
use crate::cpu::body::Body;
use crate::model::tuning::{SKIN, WORLD_LIMIT};
use crate::model::{BodyKind, Periods, Shape};

#[derive(Clone, Copy, Debug)]
pub enum Aabb {
    /// What lies in both a ball and an axis-aligned box about one centre.
    Finite { centre: DVec3, radius: f64, half: DVec3 },
    /// What lies behind a plane. `tilt` is how far it turns in the step, rad.
    HalfSpace { point: DVec3, normal: DVec3, margin: f64, tilt: f64 },
}

impl Aabb {
    /// `None` if the body takes no part in the step: it is set aside, or about to leave the world.
    pub fn new(body: &Body, horizon: &Horizon) -> Option<Self> {
        let end = body.position + body.velocity.linear * horizon.time;
        if !body.takes_part() || !end.abs().cmple(DVec3::splat(WORLD_LIMIT)).all() {
            return None;
        }
        let travel = Travel::new(body, horizon);
        let (outer, half) = match body.shape() {
            Shape::Sphere { .. } => (body.size(), body.half_extents()),
            Shape::Plane => {
                let (normal, tilt) = (body.rotation * DVec3::Y, body.velocity.angular * horizon.time);
                let tilt = tilt.cross(normal).length();
                return Some(Self::HalfSpace { point: body.position, normal, margin: travel.around, tilt });
            }
            _ => (body.measures.outer, DVec3::from(DVec3::AXES.map(|axis| body.support(axis)))),
        };
        let skin = if body.definition.kind == BodyKind::Static || body.size().is_infinite() {
            0.0
        } else {
            0.5 * SKIN * body.size() + body.bridge_reach()
        };
        let margin = skin + travel.around;
        let radius = outer + margin + 0.5 * travel.along.length();
        let half = (half + margin + travel.turning + 0.5 * travel.along.abs()).min(DVec3::splat(radius));
        Some(Self::Finite { centre: body.position + 0.5 * travel.along, radius, half })
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Finite { centre, radius, half }, Self::Finite { centre: there, radius: outer, half: wide }) => {
                centre.distance(there) <= radius + outer && (centre - there).abs().cmple(half + wide).all()
            }
            (Self::Finite { centre, radius, half }, Self::HalfSpace { point, normal, margin, tilt }) => {
                let reach = radius.min(half.dot(normal.abs())) + margin + tilt * (centre.distance(point) + radius);
                normal.dot(centre - point) <= reach
            }
            (Self::HalfSpace { .. }, Self::Finite { .. }) => other.overlaps(self),
            (Self::HalfSpace { .. }, Self::HalfSpace { .. }) => false,
        }
    }

    /// Whether it overlaps the nearest image of another body's.
    pub fn overlaps_image(&self, other: &Self, periods: &Periods) -> bool {
        let (Self::Finite { centre, .. }, &Self::Finite { centre: there, radius, half }) = (self, other) else {
            return false;
        };
        self.overlaps(&Self::Finite { centre: centre + periods.shortest(there - centre), radius, half })
    }

    /// The least and greatest coordinate along an axis.
    pub fn interval(&self, axis: usize) -> (f64, f64) {
        match self {
            Self::Finite { centre, half, .. } => (centre[axis] - half[axis], centre[axis] + half[axis]),
            Self::HalfSpace { .. } => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }
}
