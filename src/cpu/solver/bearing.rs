//! How a body's contacts bear on it.

use glam::DVec3;

use super::bodies::Motion;
use super::contacts::rows::Constraint;
use crate::cpu::body::Body;
use crate::model::tuning::{HUB_DEGREE, PLUMB};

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
    /// Its level faces that lie against other dynamic bodies: below, and above.
    pub level_faces: [u32; 2],
    /// The sum of the arms, along their normals, of the contacts that pull on it as on a hook, m.
    pub hooks: f64,
    /// The radius of the widest dome that it may rock on, m.
    pub dome: f64,
}

/// By slot.
pub fn bearings(bodies: &[Body], constraints: &[Constraint], motions: &[Motion]) -> Vec<Bearing> {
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
                let (manifold, other) = (&constraint.manifold, &motions[constraint.manifold.bodies[1]]);
                let is_face = manifold.touching().filter(|&touches| touches).count() > 2;
                let side = usize::from(slot == manifold.bodies[1]);
                let outwards = manifold.arms[side].dot(manifold.normal) * [1.0, -1.0][side];
                bearing.hooks += outwards.max(0.0) * f64::from(manifold.touching().any(|touches| touches));
                let is_round = bodies[manifold.bodies[1]].shape().rolling_radius().is_finite();
                if side == 0 && is_round && !is_face {
                    bearing.dome = bearing.dome.max(manifold.arms[1].dot(manifold.normal));
                }
                let is_level = manifold.normal.dot(down).abs() > 1.0 - PLUMB;
                bearing.level_faces[usize::from((manifold.normal.dot(down) > 0.0) == (slot == manifold.bodies[0]))] +=
                    u32::from(is_face && is_level && other.inverse_mass > 0.0 && !other.is_pinned);
            }
        }
    }
    bearings
}
