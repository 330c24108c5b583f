//! Gravity, damping and the motion of the bodies.

use glam::{DQuat, DVec3};

use super::body::{Body, Motion, Twist};
use crate::model::tuning::WORLD_LIMIT;
use crate::model::{BodyKind, status};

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

/// Adds what the user's forces give in a substep.
pub fn push(bodies: &[Body], motions: &mut [Motion], substep: f64) {
    for (_, motion) in bodies.iter().zip(motions).filter(|(body, _)| body.is_dynamic()) {
        let pushed = motion.response(motion.push);
        motion.free += Twist { linear: substep * pushed.linear, angular: substep * pushed.angular };
    }
}

/// Ends a substep.
pub fn advance(bodies: &[Body], motions: &mut [Motion], substep: f64) {
    for (body, motion) in bodies.iter().zip(motions) {
        motion.moved += Twist { linear: substep * motion.velocity.linear, angular: substep * motion.velocity.angular };
        if let Some(rotation) = &mut motion.rotation {
            let spin = motion.velocity.angular;
            (*rotation, motion.velocity.angular) = tumble(body, *rotation, substep * spin, spin, 1);
        }
    }
}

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

/// The new rotation and spin of a body whose angular momentum is constant in world axes.
///
/// The motion is split into a turn about the momentum and turns about two of the body's axes. Each is exact, so the
/// momentum is kept exactly and the energy does not drift.
pub fn tumble(body: &Body, start: DQuat, turn: DVec3, spin: DVec3, substeps: u32) -> (DQuat, DVec3) {
    let (inverse_inertia, free) = (body.definition.inverse_inertia(), body.definition.free_axes());
    // A body that is locked about some axes just keeps its spin about the others.
    if free != DVec3::ONE {
        return ((DQuat::from_scaled_axis(turn * free) * start).normalize(), spin * free);
    }
    let momentum = |spin: DVec3| start * (start.inverse() * spin / inverse_inertia);
    // Angular momentum times the step's length.
    let action = momentum(turn);
    let middle = inverse_inertia.element_sum() - inverse_inertia.min_element() - inverse_inertia.max_element();
    let excess = (inverse_inertia - middle) / f64::from(substeps);

    let mut rotation = start;
    let (quick, slow) = (inverse_inertia.max_position(), inverse_inertia.min_position());
    for _ in 0..substeps {
        for (axis, part) in [(slow, 0.5), (quick, 1.0), (slow, 0.5)] {
            let angle = part * excess[axis] * (rotation.inverse() * action)[axis];
            rotation *= DQuat::from_axis_angle(DVec3::AXES[axis], angle);
        }
    }
    let rotation = (DQuat::from_scaled_axis(action * middle) * rotation).normalize();
    (rotation, rotation * (inverse_inertia * (rotation.inverse() * momentum(spin))))
}
