// For each slot: moves a dynamic body, or sets it aside if the result is not usable, and notes how far it is from rest.

import package::buffers::read::{bodies, motions, parameters, placements, plan, proxies, solver_bodies};
import package::buffers::write::{poses, states};
import package::common::maths::{has, is_sound, position_of};
import package::common::records::{Body, Placement, Pose, State};
import package::common::threads::{Thread, item};
import package::constants::{ASLEEP, AWAKE, DYNAMIC, EMPTY, NONE, SLEEPING, WORKGROUP};
import package::effort::needs::effort_of;
import package::effort::pace::{ends_step, pace, take_pace};
import package::integrate::moving::{move_body, set_aside};
import package::sleep::activity::note_activity;
import package::tuning::REST_TIME;

// False if the body is to be set aside.
fn advance(state: ptr<function, State>, body: Body, placement: Placement) -> bool {
    if placement.sorted_index == NONE {
        return false;
    }
    let progress = motions[placement.sorted_index].progress;
    (*state).linear = solver_bodies[placement.sorted_index].velocity.linear;
    (*state).angular = solver_bodies[placement.sorted_index].velocity.angular;
    if !is_sound(progress.translation) || !is_sound(progress.turn) || !is_sound((*state).linear) || !is_sound((*state).angular) {
        return false;
    }
    return move_body(state, body, placement.share * progress.translation, progress.turn, pace.substeps);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let placement = placements[slot];
    if placement.sorted_index != NONE && has(proxies[placement.sorted_index].aabb.flags, SLEEPING) {
        return;
    }
    let body = bodies[slot];
    var state = states[slot];
    // What is done to a body within a step is kept for the next.
    let marks = select(state.marks, 0u, parameters.collision_step == 0u);
    let island = select(state.island, 0u, ends_step(state));
    states[slot].marks = marks;
    states[slot].island = island;
    if state.status == EMPTY || !has(body.flags, DYNAMIC) {
        return;
    }
    take_pace(effort_of(state));
    if advance(&state, body, placement) {
        let rested = select(state.rest_time, 0.0, state.status == ASLEEP) + pace.time_step;
        let is_at_rest = note_activity(&state, body, placement);
        state.rest_time = select(0.0, min(rested, REST_TIME), is_at_rest);
        state.status = AWAKE;
        state.marks = marks;
        state.island = island;
        states[slot] = state;
        poses[slot] = Pose(position_of(state), AWAKE, state.rotation);
    } else {
        set_aside(slot);
    }
}
