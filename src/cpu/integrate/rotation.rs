//! How a body turns.

use glam::{DQuat, DVec3};

use crate::cpu::body::Body;
use crate::model::tuning::TUMBLE_TURN;

/// The parts, of `least` or more, in which a body has to take a turn if its energy is to be kept.
pub fn parts_for(turn: DVec3, least: u32) -> u32 {
    ((turn.length() / TUMBLE_TURN).min(256.0).ceil() as u32).next_power_of_two().max(least)
}

/// The new rotation and spin of a body whose angular momentum is constant in world axes.
///
/// The motion is split into a turn about the momentum and turns about two of the body's axes. Each is exact, so the
/// momentum is kept exactly and the energy does not drift.
pub fn tumble(body: &Body, start: DQuat, turn: DVec3, spin: DVec3, parts: u32) -> (DQuat, DVec3) {
    let (inverse_inertia, free) = (body.definition.inverse_inertia(), body.definition.free_axes());
    // A body that is locked about some axes just keeps its spin about the others.
    if free != DVec3::ONE {
        return ((DQuat::from_scaled_axis(turn * free) * start).normalize(), spin * free);
    }
    let momentum = |spin: DVec3| start * (start.inverse() * spin / inverse_inertia);
    // Angular momentum times the step's length.
    let action = momentum(turn);
    let middle = inverse_inertia.element_sum() - inverse_inertia.min_element() - inverse_inertia.max_element();
    let excess = (inverse_inertia - middle) / f64::from(parts);

    let mut rotation = start;
    let (quick, slow) = (inverse_inertia.max_position(), inverse_inertia.min_position());
    for _ in 0..parts {
        for (axis, part) in [(slow, 0.5), (quick, 1.0), (slow, 0.5)] {
            let angle = part * excess[axis] * (rotation.inverse() * action)[axis];
            rotation *= DQuat::from_axis_angle(DVec3::AXES[axis], angle);
        }
    }
    let rotation = (DQuat::from_scaled_axis(action * middle) * rotation).normalize();
    (rotation, rotation * (inverse_inertia * (rotation.inverse() * momentum(spin))))
}
