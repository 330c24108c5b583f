//! How far a body is from rest, which decides what its island may do.

use crate::cpu::body::Body;
use crate::cpu::solver::bodies::Motion;
use crate::model::softness::rest_speed;
use crate::model::tuning::{IDLE_SPEED, LONE_SHARE, PILE_TOLERANCE, REST_TIME};
use crate::model::{Rest, Settings, Shape, status};

/// Whether it moves or was edited, and so wakes the sleepers near it.
pub fn is_restless(body: &Body) -> bool {
    let is_driven = body.velocity.linear != glam::DVec3::ZERO || body.velocity.angular != glam::DVec3::ZERO;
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
    // Under a load, the substeps can swing a little to and fro, and the body go nowhere.
    let moved = motion.moved.linear.length().max(motion.moved.angular.length() * body.measures.outer);
    let pace = if motion.rotation.is_some() { surface_speed } else { moved / settings.time_step() };
    // A body that touches nothing is at rest only if it is all but still.
    let share = [0.01, LONE_SHARE]
        .get((motion.contacts + motion.joints * u32::from(body.is_articulated)) as usize)
        .unwrap_or(&1.0);
    if pace > share * slow {
        return Rest { activity: status::IDLE, ..Rest::default() };
    }
    Rest { activity: status::RESTING, time: (body.rest.time + settings.time_step()).min(REST_TIME), contacts: 0 }
}

/// True too for all that is not dynamic.
pub fn is_moving(body: &Body) -> bool {
    body.rest.activity == status::MOVING
}

pub fn is_ready(body: &Body) -> bool {
    body.rest.time >= REST_TIME
}
