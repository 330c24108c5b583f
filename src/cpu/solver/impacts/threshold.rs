//! The speed below which a contact does not bounce.
//!
//! A body that something keeps pressing on another would bounce for ever, in hops too short for the substeps. So the default
//! threshold goes with the acceleration that could bring it back. On a level, with nothing pushing, there is next to none.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;
use crate::model::Settings;
use crate::model::softness::rest_speed;
use crate::model::tuning::IDLE_SPEED;

/// In the first substep, once forces and the warm start have acted: the share of the whole threshold that each body has on a
/// level.
pub fn note_unrest(bodies: &[Body], motions: &mut [Motion], settings: &Settings, substep: f64) {
    let (gravity, down) = (settings.gravity_strength().max(1e-30), down(settings));
    for (body, motion) in bodies.iter().zip(motions).filter(|(body, _)| body.is_dynamic()) {
        let sideways =
            |velocity: DVec3| (velocity - body.velocity.linear).reject_from_normalized(down).length() / substep;
        // What it bears beyond its weight may press it either way.
        let borne = body.need.load / body.definition.mass() - motion.gravity.length();
        let idle = IDLE_SPEED * rest_speed(settings) * body.size().sqrt() / f64::from(settings.restitution_threshold());
        let acceleration = sideways(motion.velocity.linear).max(sideways(motion.free.linear)).max(borne);
        motion.unrest = (acceleration / gravity).max(idle).min(1.0);
    }
}

fn down(settings: &Settings) -> DVec3 {
    DVec3::from(settings.gravity().map(f64::from)).normalize_or_zero()
}

/// m/s.
pub fn threshold(settings: &Settings, normal: DVec3, pair: [&Motion; 2]) -> f64 {
    let share = normal.dot(down(settings)).abs() + pair[0].unrest.max(pair[1].unrest);
    let whole = f64::from(settings.restitution_threshold());
    if settings.restitution_threshold.is_some() { whole } else { (whole * share.min(1.0)).max(1e-3) }
}
