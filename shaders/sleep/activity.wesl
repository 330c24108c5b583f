// How far a body is from rest, which decides what its island may do.

import package::buffers::read::{motions, parameters, solver_bodies};
import package::common::maths::{has, limited, unit_or};
import package::common::records::{Body, Placement, State};
import package::constants::{AWAKE, IDLE, MOVING, RESTING, SPHERE};
import package::effort::pace::pace;
import package::tuning::{IDLE_SPEED, LONE_SHARE, PILE_TOLERANCE, TREMOR_STEPS};

// One that has just moved is taken to be going on, and so has no room to tremble in that direction.
fn drifted(before: vec3<f32>, way: vec3<f32>, has_moved: bool, leak: f32) -> vec3<f32> {
    let drift = way + select(before, unit_or(way, vec3(0.0)), has_moved);
    return drift - limited(drift, leak);
}

// After a collision step that ends in `state`.
fn note_activity(state: ptr<function, State>, body: Body, placement: Placement) {
    let has_moved = (*state).activity == MOVING;
    let kept = (*state).drift;
    (*state).activity = MOVING;
    (*state).drift = vec3(0u);
    if parameters.may_sleep == 0u || (*state).marks != 0u {
        return;
    }
    let slow = parameters.rest_speed * sqrt(body.size);
    let speed = length((*state).linear);
    let surface_speed = max(speed, length((*state).angular) * body.outer_radius);
    // A ball that only spins takes up no new room.
    let stirring = select(surface_speed, speed, has(body.flags, SPHERE));
    let tolerance = select(1.0, PILE_TOLERANCE, (*state).island != 0u && (*state).status == AWAKE && !has_moved);
    if stirring >= tolerance * IDLE_SPEED * slow {
        return;
    }
    // A body that touches nothing is at rest only if it is all but still.
    var contacts = solver_bodies[placement.sorted_index].mass.contacts;
    if placement.link != 0u {
        contacts += f32(placement.joint_count);
    }
    let share = select(select(1.0, LONE_SHARE, contacts < 1.5), 0.01, contacts < 0.5);
    let unit = TREMOR_STEPS * slow * pace.time_step;
    let progress = motions[placement.sorted_index].progress;
    let before = transpose(mat3x2(unpack2x16snorm(kept.x), unpack2x16snorm(kept.y), unpack2x16snorm(kept.z)));
    let shift = drifted(before[0], progress.translation / unit, has_moved, share / TREMOR_STEPS);
    let turn = drifted(before[1], progress.turn * (body.outer_radius / unit), has_moved, share / TREMOR_STEPS);
    let after = transpose(mat2x3(limited(shift, 1.0), limited(turn, 1.0)));
    (*state).drift = vec3(pack2x16snorm(after[0]), pack2x16snorm(after[1]), pack2x16snorm(after[2]));
    // What swings on a joint, or touches nothing, does not tremble.
    let is_idle = select(max(length(shift), length(turn)) > 1.0, surface_speed > share * slow, placement.joints != 0u || contacts < 0.5);
    (*state).activity = select(RESTING, IDLE, is_idle);
}
