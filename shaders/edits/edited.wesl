// What an edit does to a slot.

import package::buffers::read::parameters;
import package::buffers::write::{bodies, materials, poses, previous_poses, states};
import package::common::maths::{
    angle_of, compose, conjugate, has, inverse_inertia_of, is_below, locks_of, position_of, rotate, shift_state, side, towards, unit_or,
};
import package::common::origin::pose_of;
import package::common::periods::{between_nearest, repeats};
import package::common::records::{Body, State};
import package::constants::{
    ASLEEP, AWAKE, DISTURBED, DYNAMIC, EDIT_ANGULAR_VELOCITY, EDIT_IMPULSE, EDIT_IMPULSE_AT, EDIT_INSERT,
    EDIT_LINEAR_VELOCITY, EDIT_PLACE, EDIT_REMOVE, EDIT_RESHAPE, EDIT_RESTORE, EDIT_STOP, EDIT_TARGET, EDIT_WATCH, EMPTY, LAUNCHED,
    MOVING, PLACED, SET_ASIDE,
};
import package::edits::records::Edit;
import package::integrate::rotation::mass_of;

// A linear and an angular impulse ride where the velocities would, and their point where the position would.
fn impulse_in(edit: Edit, state: State) -> mat2x3<f32> {
    let given = edit.state;
    let arm = select(vec3(0.0), towards(state, given.ticks, given.offset), edit.operation == EDIT_IMPULSE_AT);
    return mat2x3(given.linear, given.angular + cross(arm, given.linear));
}

fn edited(before: State, edit: Edit) -> State {
    let body = edit.body;
    let given = edit.state;
    var state = before;
    switch edit.operation {
        case EDIT_WATCH: {
            return before;
        }
        case EDIT_RESTORE: {
            return given;
        }
        case EDIT_INSERT, EDIT_REMOVE: {
            // Those that slept with the slot's last body must still be woken.
            state = given;
            state.island = before.island;
        }
        case EDIT_PLACE: {
            state = given;
            state.linear = before.linear;
            state.angular = before.angular;
            state.island = before.island;
        }
        case EDIT_RESHAPE: {
            let way = rotate(before.rotation, position_of(given));
            shift_state(&state, way);
            state.rotation = normalize(compose(before.rotation, given.rotation));
            state.linear += cross(before.angular, way);
            state.marks |= PLACED;
        }
        case EDIT_LINEAR_VELOCITY: {
            state.linear = given.linear;
        }
        case EDIT_ANGULAR_VELOCITY: {
            state.angular = given.angular;
        }
        case EDIT_STOP: {
            state.linear = vec3(0.0);
            state.angular = vec3(0.0);
        }
        case EDIT_IMPULSE, EDIT_IMPULSE_AT: {
            let impulse = impulse_in(edit, state);
            state.linear += impulse[0] * body.inverse_mass;
            state.angular += inverse_inertia_of(mass_of(body.inverse_inertia, state.rotation, 0.0, 0.0, body.flags)) * impulse[1];
        }
        case EDIT_TARGET: {
            let turn = compose(given.rotation, conjugate(state.rotation));
            let angle = 2.0 * angle_of(abs(turn.w), length(turn.xyz));
            state.linear = between_nearest(given, state, repeats(body)) / edit.time;
            state.angular = unit_or(turn.xyz, vec3(0.0)) * (side(turn.w) * angle / edit.time);
        }
        default: {}
    }
    // Where a driver drops this test, `aabbs.wesl` finds the same in the next step.
    if !is_below(state.linear, 3.4e38) || !is_below(state.angular, 3.4e38) {
        state = before;
        state.status = SET_ASIDE;
    }
    state.angular = select(state.angular, vec3(0.0), locks_of(body.flags));
    state.status = select(state.status, AWAKE, state.status == ASLEEP);
    let is_launched = edit.operation == EDIT_LINEAR_VELOCITY || edit.operation == EDIT_ANGULAR_VELOCITY || edit.operation == EDIT_STOP;
    state.marks |= DISTURBED | select(0u, LAUNCHED, is_launched);
    state.activity = MOVING;
    state.rest_time = 0.0;
    // One that is not dynamic asks only for the collision steps of its motion, which come with each target.
    if !has(body.flags, DYNAMIC) {
        state.effort = given.effort;
    }
    return state;
}

fn put_state(slot: u32, body: Body, state: State) {
    states[slot] = state;
    poses[slot] = pose_of(body, state);
    if parameters.has_previous_poses != 0u && has(state.marks, PLACED) {
        previous_poses[slot] = pose_of(body, state);
    }
}

// `edit` is the slot's last.
fn put_body(slot: u32, edit: Edit, state: State) {
    bodies[slot] = edit.body;
    // Bodies that share a row all write the same values. That of a removed body may be another material's by now.
    if state.status != EMPTY {
        materials[edit.body.material] = edit.material;
    }
    put_state(slot, edit.body, state);
}
