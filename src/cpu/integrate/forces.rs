//! The forces that last for a step.

use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;

/// Adds what the user's forces give in a substep.
pub fn push(bodies: &[Body], motions: &mut [Motion], substep: f64) {
    for (_, motion) in bodies.iter().zip(motions).filter(|(body, _)| body.is_dynamic()) {
        let pushed = motion.mobility(motion.push);
        motion.free += pushed * substep;
        motion.velocity += pushed * substep;
    }
}
