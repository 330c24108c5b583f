//! How a body's contacts bear on it.

use glam::DVec3;

use super::bodies::Motion;
use super::contacts::rows::Constraint;
use crate::model::tuning::HUB_DEGREE;

/// What its contacts give it in a substep.
#[derive(Clone, Copy, Default)]
pub struct Bearing {
    /// The greatest impulse, and their sum. A hub has only the second.
    pub strongest: f64,
    pub net: DVec3,
    /// The sums of their sizes: along gravity, and across it.
    pub upright: f64,
    pub sideways: f64,
    /// The sum of their torques about level axes, those from above taken against those from below.
    pub bending: DVec3,
}

/// By slot.
pub fn bearings(constraints: &[Constraint], motions: &[Motion]) -> Vec<Bearing> {
    let mut bearings = vec![Bearing::default(); motions.len()];
    for constraint in constraints {
        for (slot, impulse) in constraint.manifold.bodies.into_iter().zip(constraint.total(&constraint.impulse)) {
            let (bearing, down) = (&mut bearings[slot], motions[slot].gravity.normalize_or_zero());
            bearing.net += impulse.linear;
            if motions[slot].contacts <= HUB_DEGREE {
                let along = impulse.linear.dot(down);
                bearing.strongest = bearing.strongest.max(impulse.linear.length());
                bearing.upright += along.abs();
                bearing.sideways += (impulse.linear - along * down).length();
                bearing.bending += impulse.angular.cross(down) * along.signum();
            }
        }
    }
    bearings
}
