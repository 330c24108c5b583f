//! Moves a body at the end of a step, or sets it aside.

use glam::{DQuat, DVec3};

use super::rotation::{parts_for, tumble};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::WORLD_LIMIT;
use crate::model::{Pose, status};

/// Ends a collision step of a dynamic body.
pub fn commit(body: &mut Body, took_part: bool, motion: &Motion) {
    let (rotation, angular) = match motion.rotation {
        Some(rotation) => (rotation, motion.velocity.angular),
        None => tumble(
            body,
            body.rotation,
            motion.moved.angular,
            motion.velocity.angular,
            parts_for(motion.moved.angular, body.effort.substeps),
        ),
    };
    let pose = Pose { position: body.position + motion.moved.linear, rotation };
    put(body, took_part, pose, Twist { linear: motion.velocity.linear, angular });
}

/// Moves a kinematic body to where it is so long after it had the pose `start`.
pub fn drive(body: &mut Body, took_part: bool, start: Pose, time: f64) {
    let Twist { linear, angular } = body.velocity * time;
    let pose = Pose { position: start.position + linear, rotation: DQuat::from_scaled_axis(angular) * start.rotation };
    put(body, took_part, pose, body.velocity);
}

/// Sets the body aside if the result is not usable.
fn put(body: &mut Body, took_part: bool, Pose { position, rotation }: Pose, velocity: Twist) {
    let is_finite =
        rotation.is_finite() && velocity.linear.as_vec3().is_finite() && velocity.angular.as_vec3().is_finite();
    if took_part && is_finite && position.abs().cmple(DVec3::splat(WORLD_LIMIT)).all() {
        (body.position, body.rotation, body.velocity) = (position, rotation.normalize(), velocity);
    } else {
        body.status = status::SET_ASIDE;
    }
}
