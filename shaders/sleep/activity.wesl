// How far a body is from rest, which decides what its island may do.
//
// A state has no room for the drift, which rides in other words: the turn above the two bits of `activity`, and the shift in
// `contacts`, which only a sleeper needs. `src/gpu/sleep/activity.rs` has the same rules.

import package::buffers::read::{motions, parameters, solver_bodies};
import package::common::maths::{has, limited, unit_or};
import package::common::records::{Body, Placement, State};
import package::constants::{ASLEEP, AWAKE, IDLE, MOVING, RESTING, SPHERE};
import package::effort::pace::pace;
import package::tuning::{IDLE_SPEED, LONE_SHARE, PILE_TOLERANCE, TREMOR_STEPS};

// Ten bits for each part, above two that are zero.
fn packed_drift(drift: vec3<f32>) -> u32 {
    return dot(bitcast<vec3<u32>>(vec3<i32>(round(511.0 * limited(drift, 1.0)))) & vec3(1023u), vec3(1u << 2u, 1u << 12u, 1u << 22u));
}

fn drift_in(word: u32) -> vec3<f32> {
    return vec3<f32>(bitcast<vec3<i32>>(vec3(word) << vec3(20u, 10u, 0u)) >> vec3(22u)) / 511.0;
}

// One that has just moved is taken to be going on, and so has no room to tremble in that direction.
fn drifted(before: vec3<f32>, way: vec3<f32>, has_moved: bool, leak: f32) -> vec3<f32> {
    let drift = way + select(before, unit_or(way, vec3(0.0)), has_moved);
    return drift - limited(drift, leak);
}

// After a collision step that ends in `state`. True if it is at rest.
fn note_activity(state: ptr<function, State>, body: Body, placement: Placement) -> bool {
    let has_moved = (*state).activity == MOVING;
    let kept = vec2(select((*state).contacts, 0u, (*state).status == ASLEEP), (*state).activity);
    (*state).activity = MOVING;
    (*state).contacts = 0u;
    if parameters.may_sleep == 0u || (*state).marks != 0u {
        return false;
    }
    let slow = parameters.rest_speed * sqrt(body.size);
    let speed = length((*state).linear);
    let surface_speed = max(speed, length((*state).angular) * body.outer_radius);
    // A ball that only spins takes up no new room.
    let stirring = select(surface_speed, speed, has(body.flags, SPHERE));
    let tolerance = select(1.0, PILE_TOLERANCE, (*state).island != 0u && (*state).status == AWAKE && !has_moved);
    if stirring >= tolerance * IDLE_SPEED * slow {
        return false;
    }
    // A body that touches nothing is at rest only if it is all but still.
    var contacts = solver_bodies[placement.sorted_index].mass.contacts;
    if placement.link != 0u {
        contacts += f32(placement.joint_count);
    }
    let share = select(select(1.0, LONE_SHARE, contacts < 1.5), 0.01, contacts < 0.5);
    let unit = TREMOR_STEPS * slow * pace.time_step;
    let progress = motions[placement.sorted_index].progress;
    let shift = drifted(drift_in(kept.x), progress.translation / unit, has_moved, share / TREMOR_STEPS);
    let turn = drifted(drift_in(kept.y), progress.turn * (body.outer_radius / unit), has_moved, share / TREMOR_STEPS);
    // What swings on a joint, or touches nothing, does not tremble.
    let is_idle = select(max(length(shift), length(turn)) > 1.0, surface_speed > share * slow, placement.joints != 0u || contacts < 0.5);
    (*state).contacts = packed_drift(shift);
    (*state).activity = select(RESTING, IDLE, is_idle) | packed_drift(turn);
    return !is_idle;
}
