// Moves a body, or sets it aside.

import package::buffers::atomics::counters;
import package::buffers::write::{poses, states};
import package::common::maths::{greatest, is_sound, position_of, shift_state};
import package::common::records::{Body, State};
import package::constants::{MOVING, SET_ASIDE};
import package::integrate::rotation::turn_body;
import package::tuning::WORLD_LIMIT;

// False if the result is not usable.
fn move_body(state: ptr<function, State>, body: Body, path: vec3<f32>, turn: vec3<f32>, substeps: u32) -> bool {
    turn_body(state, body, turn, substeps);
    // Tumbling can overflow too. Where a driver drops these tests, `aabbs.wesl` finds that in the next step.
    if !is_sound((*state).angular) || !is_sound((*state).rotation.xyz) || greatest(abs(position_of(*state) + path)) > WORLD_LIMIT {
        return false;
    }
    shift_state(state, path);
    return true;
}

fn set_aside(slot: u32) {
    states[slot].status = SET_ASIDE;
    states[slot].activity = MOVING;
    states[slot].rest_time = 0.0;
    poses[slot].status = SET_ASIDE;
    atomicAdd(&counters.set_aside, 1u);
}
