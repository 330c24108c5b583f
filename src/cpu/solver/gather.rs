//! Gives each body the sum of its contacts' and joints' impulses.

use super::bodies::Motion;
use super::contacts::rows::Constraint;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::prepare::JointConstraints;

/// `v = v* + M⁻¹ Σ Jᵀ λ`, with true masses and whole impulses. An articulation's body keeps what its last solve gave it, and
/// the sum is left for the next.
pub fn gather(
    bodies: &[Body],
    constraints: &[Constraint],
    joint_constraints: &JointConstraints,
    motions: &mut [Motion],
) {
    motions.iter_mut().for_each(|motion| motion.gathered = Twist::default());
    let contacts =
        constraints.iter().map(|constraint| (constraint.manifold.bodies, constraint.total(&constraint.impulse)));
    let iterative = joint_constraints.values().filter(|joint_constraint| joint_constraint.hanging.is_none());
    for (slots, impulses) in
        contacts.chain(iterative.map(|joint_constraint| (joint_constraint.bodies, joint_constraint.total())))
    {
        slots.into_iter().zip(impulses).for_each(|(slot, impulse)| motions[slot].gathered += impulse);
    }
    for (body, motion) in bodies.iter().zip(motions) {
        motion.velocity =
            motion.free + if body.is_articulated { motion.carried } else { motion.change_from(motion.gathered) };
    }
}
