//! Gravity, damping and the motion of the bodies in a substep.

use super::rotation::{parts_for, tumble};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;

/// Begins a substep.
pub fn accelerate(bodies: &[Body], motions: &mut [Motion], substep: f64) {
    for (body, motion) in bodies.iter().zip(motions).filter(|(body, _)| body.is_dynamic()) {
        let decay = |rate: f32| (-f64::from(rate) * substep).exp();
        motion.free = Twist {
            linear: motion.velocity.linear * decay(body.definition.material.linear_damping) + substep * motion.gravity,
            angular: motion.velocity.angular * decay(body.definition.material.angular_damping),
        };
    }
}

/// Ends a substep, for all but the members of weldments.
pub fn advance(bodies: &[Body], motions: &mut [Motion], substep: f64) {
    for (body, motion) in bodies.iter().zip(motions).filter(|(body, _)| !body.is_welded) {
        motion.moved += Twist { linear: substep * motion.velocity.linear, angular: substep * motion.velocity.angular };
        if let Some(rotation) = &mut motion.rotation {
            let spin = motion.velocity.angular;
            (*rotation, motion.velocity.angular) =
                tumble(body, *rotation, substep * spin, spin, parts_for(substep * spin, 1));
        }
    }
}
