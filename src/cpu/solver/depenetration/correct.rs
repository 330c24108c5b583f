//! Moves deeply overlapping bodies apart without giving them any velocity.
//!
//! Speeds of parting add up along a chain of overlaps, and would blow a crowd apart. So the iterations remove only a
//! thin overlap, and that which a contact's load explains. The rest is taken out of the positions, a part in each step.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::model::softness::Softness;
use crate::model::tuning::{CORRECTION_LIMIT, SPRING_DEPTH};

pub fn correct(bodies: &[Body], constraints: &[Constraint], motions: &mut [Motion], softness: &Softness) {
    let mut corrections = vec![DVec3::ZERO; motions.len()];
    for constraint in constraints {
        let manifold = &constraint.manifold;
        let unexplained = |point: usize| {
            -manifold.points[point].separation - constraint.load(point, softness).max(0.0) / softness.recovery
        };
        let excess = constraint.points().map(unexplained).fold(0.0, f64::max) - SPRING_DEPTH * manifold.size;
        let [first, second] = manifold.bodies.map(|slot| &motions[slot]);
        // Joints would pull such bodies back, against the contact.
        if excess > 0.0 && !first.is_kin_of(second) && !constraint.is_immovable(motions) {
            // A body that cannot give way has the last word, so that a crowd pushes nobody through the floor.
            let shared = |motion: &Motion| motion.parts(false) * motion.inverse_mass;
            let k = if second.inverse_mass == 0.0 { first.inverse_mass } else { shared(first) + shared(second) };
            let push = manifold.normal * excess / k;
            corrections[manifold.bodies[0]] += push * first.inverse_mass;
            corrections[manifold.bodies[1]] -= push * second.inverse_mass;
        }
    }
    for ((body, motion), correction) in
        bodies.iter().zip(motions).zip(corrections).filter(|((body, _), _)| !body.is_pinned && !body.is_welded)
    {
        motion.moved.linear = correction.clamp_length_max(CORRECTION_LIMIT * body.size());
    }
}
