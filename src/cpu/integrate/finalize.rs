//! Moves a body at the end of a step, or sets it aside.

use glam::{DQuat, DVec3};

use super::rotation::tumble;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::WORLD_LIMIT;
use crate::model::{BodyKind, status};

/// Ends the step: moves the body by its translation, or sets it aside if the result is not usable.
pub fn commit(body: &mut Body, took_part: bool, motion: &Motion, substeps: u32) {
    if body.definition.kind == BodyKind::Static || body.status == status::EMPTY {
        return;
    }
    let position = body.position + motion.moved.linear;
    let (rotation, angular) = if let Some(rotation) = motion.rotation {
        (rotation, motion.velocity.angular)
    } else if body.is_dynamic() {
        tumble(body, body.rotation, motion.moved.angular, motion.velocity.angular, substeps)
    } else {
        (DQuat::from_scaled_axis(motion.moved.angular) * body.rotation, motion.velocity.angular)
    };
    let velocity = Twist { linear: motion.velocity.linear, angular };
    let is_finite = rotation.is_finite() && velocity.linear.as_vec3().is_finite() && angular.as_vec3().is_finite();
    if took_part && is_finite && position.abs().cmple(DVec3::splat(WORLD_LIMIT)).all() {
        (body.position, body.rotation, body.velocity) = (position, rotation.normalize(), velocity);
    } else {
        body.status = status::SET_ASIDE;
    }
}
