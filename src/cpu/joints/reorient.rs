//! Turns the inertia of each body with a joint, in every substep.

use std::collections::BTreeMap;

use glam::DVec3;

use super::frame::Joint;
use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::WHIP_TURN;

/// Gives each dynamic body with a joint the inertia of its present rotation.
///
/// Tension swings a link into line like a spring. Where that would outrun a substep, the link is made slower to turn.
pub fn update_inertia<'a>(
    joints: impl Iterator<Item = &'a Joint>,
    bodies: &[Body],
    motions: &mut [Motion],
    substep: f64,
) {
    let mut leverages = BTreeMap::<usize, (f64, u32)>::new();
    for joint in joints {
        for (slot, anchor) in
            joint.slots().into_iter().rev().zip(joint.state.anchors).filter(|&(slot, _)| bodies[slot].is_dynamic())
        {
            let (leverage, count) = leverages.entry(slot).or_default();
            (*leverage, *count) = (leverage.max(joint.state.tension * DVec3::from(anchor).length()), *count + 1);
        }
    }
    for (slot, (leverage, count)) in leverages {
        let (body, motion) = (&bodies[slot], &mut motions[slot]);
        let parts = if body.is_articulated { count.into() } else { motion.parts(true) };
        let quickest = if body.is_welded { f64::INFINITY } else { (leverage * substep * substep * parts).recip() };
        let rotation = *motion.rotation.get_or_insert(body.rotation);
        (motion.joints, motion.moments) =
            (count, body.definition.inverse_inertia().min(DVec3::splat(quickest)).recip());
        motion.inverse_inertia = body.inverse_inertia_at(rotation, motion.moments.recip());
        // The added inertia spins with energy that came from nowhere, and a whip would feed on that.
        let added = 1.0 - body.definition.inverse_inertia().recip() / motion.moments;
        let spin = rotation.inverse() * motion.velocity.angular;
        motion.velocity.angular -= rotation * (spin * added * (substep / WHIP_TURN * spin).length_squared().min(1.0));
    }
}
