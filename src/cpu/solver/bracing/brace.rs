//! Makes a body that is squeezed against something immovable harder to move.
//!
//! An iteration passes little more momentum through a body than that body's own. So a grain would give way under a
//! lump, and then throw it back. But a jammed body goes nowhere, and its inertia has no bearing on what happens. It is
//! lent as much as its load needs, and keeps its weight.

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::model::softness::Softness;
use crate::model::tuning::*;

/// The masses that a body's contacts ask of it, kg.
#[derive(Clone, Copy, Default)]
struct Need {
    /// For the load that it passes on to a support.
    carried: f64,
    /// To stop what is running into it.
    oncoming: f64,
}

/// At the start of a substep, from the impulses that the last one ended with.
pub fn update(bodies: &[Body], constraints: &mut [Constraint], motions: &mut [Motion], softness: &Softness) {
    // What each body would gain in the substep.
    let gain = |motion: &Motion| Twist {
        linear: motion.velocity.linear - motion.free.linear + softness.substep * motion.gravity,
        angular: motion.velocity.angular - motion.free.angular,
    };
    let mut needs = vec![Need::default(); motions.len()];
    for constraint in constraints.iter() {
        let ([first, second], impulse) = (constraint.manifold.bodies, constraint.total(&constraint.impulse)[0].linear);
        let Some(direction) = impulse.try_normalize() else { continue };
        let relative = motions[first].free.linear - motions[second].free.linear;
        let (push, closing) = (impulse.length(), -relative.dot(direction));
        for [own, other] in [[first, second], [second, first]] {
            let (motion, partner) = (&motions[own], &motions[other]);
            // Joints carry loads that contacts do not show.
            if !bodies[own].is_dynamic() || motion.rotation.is_some() {
                continue;
            }
            let Twist { linear, angular } = gain(motion);
            let squeeze = push - (linear.length() + motion.turning_speed(angular)) / motion.inverse_mass;
            // One that takes a push and does not give way must be standing on something.
            let holds = gain(partner).linear.length() < 0.5 * push * partner.inverse_mass
                && partner.gravity != glam::DVec3::ZERO;
            let support = match bodies[other].is_dynamic() {
                false => f64::INFINITY,
                true if holds || partner.brace > 1.0 => BRACE_SUPPORT / partner.inverse_mass,
                true => 0.0,
            };

            let yielding = (BRACE_TRAVEL * bodies[own].size() / softness.substep).max(BRACE_WEIGHTS * softness.fall);
            let speed = relative.length() + motion.turning_speed(motion.free.angular);
            let is_gentle = linear.length() < GENTLE * softness.fall;
            let swerve = if is_gentle { linear.reject_from_normalized(direction).length() } else { 0.0 };
            let carried = squeeze / (yielding + BRACE_SPEED * speed + BRACE_SWERVE * swerve);
            needs[own].carried = needs[own].carried.max(carried.min(support));
            if bodies[other].is_dynamic() && closing > 0.0 && squeeze > 0.0 {
                let oncoming = BRACE_ONCOMING * closing / (closing + yielding) * bodies[other].definition.mass();
                needs[own].oncoming = needs[own].oncoming.max(oncoming);
            }
        }
    }

    let mut has_changed = vec![false; motions.len()];
    for (slot, motion) in motions.iter_mut().enumerate().filter(|(slot, _)| bodies[*slot].is_dynamic()) {
        let brace = next_brace(motion.brace, needs[slot], bodies[slot].definition.mass());
        let ratio = motion.brace / brace;
        has_changed[slot] = ratio != 1.0;
        motion.free.linear += (ratio - 1.0) * softness.substep * motion.gravity;
        motion.gravity *= ratio;
        motion.inverse_mass *= ratio;
        motion.inverse_inertia *= ratio;
        motion.brace = brace;
    }
    for constraint in constraints.iter_mut().filter(|one| one.manifold.bodies.iter().any(|&slot| has_changed[slot])) {
        constraint.couple(motions);
    }
}

fn next_brace(brace: f64, need: Need, mass: f64) -> f64 {
    let [carried, oncoming] = [need.carried, need.oncoming].map(|need| need / mass);
    if brace == 1.0 && carried <= BRACE_ONSET {
        return 1.0;
    }
    // With more than that at first, the iterations would overshoot, and throw back what is running into it.
    if brace == 1.0 && oncoming > 1.0 {
        return oncoming.min(BRACE_LIMIT);
    }
    let kept = (BRACE_SLACK * carried).clamp(BRACE_DECAY * brace, brace);
    let risen = if carried > brace { BRACE_RISE * carried } else { kept };
    risen.max(if carried > 1.0 { oncoming } else { 0.0 }).clamp(1.0, BRACE_LIMIT)
}
