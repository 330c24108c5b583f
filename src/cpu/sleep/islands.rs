//! How far a body is from rest, which decides what its island may do.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;
use crate::model::softness::rest_speed;
use crate::model::tuning::{IDLE_SPEED, LONE_SHARE, PILE_TOLERANCE, REST_TIME, TREMOR_STEPS};
use crate::model::{Rest, Settings, Shape, status};

/// Whether it moves or was edited, and so wakes the sleepers near it.
pub fn is_restless(body: &Body) -> bool {
    let is_driven = body.velocity.linear != DVec3::ZERO || body.velocity.angular != DVec3::ZERO;
    let moves = if body.has_mass() { is_moving(body) } else { is_driven };
    body.status == status::AWAKE && !body.definition.is_sensor && (body.marks != 0 || moves)
}

/// For a body that has just moved. The settings are those of its collision step.
pub fn rest(body: &Body, motion: &Motion, settings: &Settings) -> Rest {
    if !settings.sleep() || !body.is_dynamic() || !body.takes_part() || body.marks != 0 {
        return Rest::default();
    }
    let (slow, speed) = (rest_speed(settings) * body.size().sqrt(), body.velocity.linear.length());
    let surface_speed = speed.max(body.velocity.angular.length() * body.measures.outer);
    // A ball that only spins takes up no new room.
    let stirring = if matches!(body.shape(), Shape::Sphere { .. }) { speed } else { surface_speed };
    let tolerance = if body.island != 0 && !is_moving(body) { PILE_TOLERANCE } else { 1.0 };
    if stirring >= tolerance * IDLE_SPEED * slow {
        return Rest::default();
    }
    // A body that touches nothing is at rest only if it is all but still.
    let contacts = motion.contacts + motion.joints * u32::from(body.is_articulated);
    let share = *[0.01, LONE_SHARE].get(contacts as usize).unwrap_or(&1.0);
    let unit = TREMOR_STEPS * slow * settings.time_step();
    let ways = [motion.moved.linear / unit, motion.moved.angular * body.measures.outer / unit];
    // A body that has just moved is taken to be going on, and so has no room to tremble in that direction.
    let [shift, turn] = [0, 1].map(|part| {
        let drift =
            ways[part] + if is_moving(body) { ways[part].normalize_or_zero() } else { body.rest.drift[part].into() };
        drift.move_towards(DVec3::ZERO, share / TREMOR_STEPS)
    });
    let drift = [shift, turn].map(|part| part.clamp_length_max(1.0).into());
    // What swings on a joint, or touches nothing, does not tremble.
    let is_idle = match motion.rotation.is_some() || contacts == 0 {
        true => surface_speed > share * slow,
        false => shift.length().max(turn.length()) > 1.0,
    };
    if is_idle {
        return Rest { activity: status::IDLE, drift, ..Rest::default() };
    }
    Rest { activity: status::RESTING, time: (body.rest.time + settings.time_step()).min(REST_TIME), contacts: 0, drift }
}

/// True too for all that is not dynamic.
pub fn is_moving(body: &Body) -> bool {
    body.rest.activity == status::MOVING
}

pub fn is_ready(body: &Body) -> bool {
    body.rest.time >= REST_TIME
}
