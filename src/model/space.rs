//! Which way is up, and where space repeats.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DQuat, DVec3};

use super::tuning::PERIOD_RADII;
use super::{BodyDefinition, BodyKind, Result, Shape, validate};

/// The axis that points up. Default gravity, pictures and exports follow it, and so do a scene's planes and regions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Up {
    /// As in most games.
    #[default]
    Y,
    /// As in most CAD files.
    Z,
}

impl Up {
    /// The unit vector.
    pub fn direction(self) -> [f32; 3] {
        if self == Self::Y { [0.0, 1.0, 0.0] } else { [0.0, 0.0, 1.0] }
    }

    /// The quaternion `[x, y, z, w]` that turns y up. It makes a floor of a plane, and stands a cylinder on its end.
    pub fn rotation(self) -> [f32; 4] {
        self.turn().as_quat().into()
    }

    pub(crate) fn turn(self) -> DQuat {
        if self == Self::Y { DQuat::IDENTITY } else { DQuat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2) }
    }

    /// m/s².
    pub(crate) fn gravity(self) -> [f32; 3] {
        self.direction().map(|part| 0.0 - 9.81 * part)
    }
}

/// Space repeats along each axis whose length is not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Periods {
    /// m.
    pub low: DVec3,
    pub lengths: DVec3,
}

impl Periods {
    pub fn new(sides: [Option<[f64; 2]>; 3]) -> Self {
        let [low, high] = [0, 1].map(|end| DVec3::from(sides.map(|sides| sides.unwrap_or_default()[end])));
        Self { low, lengths: high - low }
    }

    pub fn validate(sides: [Option<[f64; 2]>; 3]) -> Result<()> {
        for [low, high] in sides.into_iter().flatten() {
            [low, high].into_iter().try_for_each(|side| validate::number("periodic", side, validate::POSITION))?;
            if high - low < 1e-6 {
                let problem = format!("must be a lower side and then a higher one, not [{low}, {high}]");
                return Err(validate::invalid("periodic", problem));
            }
        }
        Ok(())
    }

    pub fn are_some(&self) -> bool {
        self.lengths != DVec3::ZERO
    }

    /// Zero along an axis that does not repeat, 1/m.
    pub fn inverses(&self) -> DVec3 {
        self.lengths.map(|length| if length > 0.0 { length.recip() } else { 0.0 })
    }

    /// The outer radius of the largest body that repeats with space, m; negative if space does not.
    pub fn largest_radius(&self) -> f32 {
        if self.are_some() { (self.inverses().max_element() * PERIOD_RADII).recip() as f32 } else { -1.0 }
    }

    pub fn repeat(&self, shape: &Shape) -> bool {
        shape.outer_radius() <= self.largest_radius()
    }

    /// The whole periods that bring a body in between the sides.
    pub fn way_in(&self, body: &BodyDefinition) -> DVec3 {
        if !self.are_some() || !self.repeat(&body.shape) || body.motion.is_some() {
            return DVec3::ZERO;
        }
        let centre = body.starting_pose().position;
        self.wrapped(centre) - centre
    }

    /// Refuses a dynamic body that could touch another on both sides at once.
    pub fn admit(&self, body: &BodyDefinition) -> Result<()> {
        if !self.are_some() || body.kind != BodyKind::Dynamic || self.repeat(&body.shape) {
            return Ok(());
        }
        let (radius, period) = (f64::from(body.shape.outer_radius()), self.inverses().max_element().recip());
        let (width, least) = (2.0 * radius, PERIOD_RADII * radius);
        let problem = format!("has a period of {period:.3e} m, and a body {width:.3e} m across needs {least:.3e} m");
        Err(validate::invalid("periodic", problem))
    }

    /// From a point to itself and to each of its nearest images.
    #[cfg(feature = "scene")]
    pub fn shifts(self) -> impl Iterator<Item = DVec3> {
        let along = move |axis: usize| [0.0, -1.0, 1.0].into_iter().take(if self.lengths[axis] > 0.0 { 3 } else { 1 });
        along(0)
            .flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| DVec3::new(x, y, z) * self.lengths)))
    }

    /// The shortest of the ways that differ from this one by whole periods.
    pub fn shortest(&self, way: DVec3) -> DVec3 {
        way - (way * self.inverses()).round() * self.lengths
    }

    /// The same point, between the sides.
    pub fn wrapped(&self, point: DVec3) -> DVec3 {
        point - ((point - self.low) * self.inverses()).floor() * self.lengths
    }
}
