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
    /// The sum of the sizes of those from dynamic bodies.
    pub from_dynamic: f64,
    /// The sums of their sizes: along gravity, and across it.
    pub upright: f64,
    pub sideways: f64,
    /// The sum of their torques about level axes, those from above taken against those from below.
    pub bending: DVec3,
    /// It lies between level faces, and so does a body that it lies against. One alone may just be part of a heap.
    pub is_in_stack: bool,
    /// The sum of the arms, along their normals, of the contacts that pull on it as on a hook, m.
    pub hooks: f64,
    /// The radius of the widest dome that it may rock on, m.
    pub dome: f64,
}

/// By slot.
pub fn bearings(bodies: &[Body], constraints: &[Constraint], motions: &[Motion]) -> Vec<Bearing> {
    let mut bearings = vec![Bearing::default(); motions.len()];
    // The dynamic bodies that each has a level face against: below, and above.
    let mut faces = vec![[Vec::new(), Vec::new()]; motions.len()];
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
                bearing.from_dynamic +=
                    impulse.linear.length() * f64::from(bodies[manifold.bodies[1 - side]].is_dynamic());
                let outwards = manifold.arms[side].dot(manifold.normal) * [1.0, -1.0][side];
                bearing.hooks += outwards.max(0.0) * f64::from(manifold.touching().any(|touches| touches));
                let is_round = bodies[manifold.bodies[1]].shape().rolling_radius().is_finite();
                if side == 0 && is_round && !is_face {
                    bearing.dome = bearing.dome.max(manifold.arms[1].dot(manifold.normal));
                }
                let is_level = manifold.normal.dot(down).abs() > 1.0 - PLUMB;
                if is_face && is_level && other.inverse_mass > 0.0 && !other.is_pinned {
                    let is_above = (manifold.normal.dot(down) > 0.0) == (side == 0);
                    faces[slot][usize::from(is_above)].push(manifold.bodies[1 - side]);
                }
            }
        }
    }
    // With more faces it is bonded both ways.
    let lies_between = |slot: &usize| faces[*slot].iter().all(|others| (1..=2).contains(&others.len()));
    for (slot, bearing) in bearings.iter_mut().enumerate() {
        bearing.is_in_stack = lies_between(&slot) && faces[slot].iter().flatten().any(lies_between);
    }
    bearings
}
