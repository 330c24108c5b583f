use glam::Vec3;

use crate::model::validate;
use crate::{Result, Up};

/// Where to look at a scene from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// The camera's position, m.
    pub eye: [f32; 3],
    /// The point that it looks at, m.
    pub target: [f32; 3],
}

impl Viewpoint {
    /// A camera at `eye` that looks at `target`.
    pub fn new(eye: impl Into<[f32; 3]>, target: impl Into<[f32; 3]>) -> Self {
        Self { eye: eye.into(), target: target.into() }
    }

    /// Checks that the two points are finite and apart.
    pub fn validate(&self) -> Result<()> {
        let is_apart = Vec3::from(self.eye).distance(self.target.into()).is_normal();
        if is_apart { Ok(()) } else { Err(validate::invalid("eye", "must be finite, and apart from `target`")) }
    }

    /// A view of these spheres, each a centre and a radius, that leaves out the few which have strayed furthest.
    pub(crate) fn fitting(spheres: &[(Vec3, f32)], up: Up) -> Self {
        let back = up.turn().as_quat() * Vec3::new(0.52, 0.39, 0.76);
        if spheres.is_empty() {
            return Self::new(10.0 * back, Vec3::ZERO);
        }
        let extreme = |axis: usize, sign: f32| {
            let mut ends: Vec<_> = spheres.iter().map(|(centre, radius)| -sign * centre[axis] - radius).collect();
            -sign * *ends.select_nth_unstable_by(spheres.len() / 200, f32::total_cmp).1
        };
        let [low, high] = [-1.0, 1.0].map(|sign| Vec3::from([0, 1, 2].map(|axis| extreme(axis, sign))));
        let target = low.midpoint(high);
        // Far from the origin, the eye must still round to another point.
        let distance = (1.6 * low.distance(high)).max(1e-5 * (1.0 + target.length()));
        Self::new(target + distance * back, target)
    }
}
