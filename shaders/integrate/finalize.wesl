// For each slot: moves the body, or sets it aside if the result is not usable, and notes how far it is from rest.

import package::buffers::atomics::counters;
import package::buffers::read::{bodies, motions, parameters, placements, plan, proxies, solver_bodies};
import package::buffers::write::{poses, states};
import package::common::maths::{greatest, has, is_sound, position_of};
import package::common::records::{Body, Placement, Pose, State};
import package::common::threads::{Thread, item};
import package::constants::{
    ASLEEP, AWAKE, DYNAMIC, EMPTY, IDLE, MOVING, NONE, RESTING, SET_ASIDE, SLEEPING, SPHERE, STATIC, TICK, WORKGROUP,
};
import package::integrate::rotation::turn_body;
import package::tuning::{IDLE_SPEED, LONE_SHARE, PILE_TOLERANCE, REST_TIME, WORLD_LIMIT};

// After a step that ends in `state`.
fn activity_of(state: State, body: Body, placement: Placement) -> u32 {
    if parameters.may_sleep == 0u || !has(body.flags, DYNAMIC) || state.marks != 0u {
        return MOVING;
    }
    let slow = parameters.rest_speed * sqrt(body.size);
    let speed = length(state.linear);
    let surface_speed = max(speed, length(state.angular) * body.outer_radius);
    // A ball that only spins takes up no new room.
    let stirring = select(surface_speed, speed, has(body.flags, SPHERE));
    let tolerance = select(1.0, PILE_TOLERANCE, state.island != 0u && state.status == AWAKE && state.activity != MOVING);
    if stirring >= tolerance * IDLE_SPEED * slow {
        return MOVING;
    }
    // Under a load, the substeps can swing a little to and fro, and the body go nowhere.
    let progress = motions[placement.sorted_index].progress;
    let moved = max(length(progress.translation), length(progress.turn) * body.outer_radius);
    let pace = select(moved / parameters.time_step, surface_speed, placement.joints != 0u);
    // A body that touches nothing is at rest only if it is all but still.
    var contacts = solver_bodies[placement.sorted_index].mass.contacts;
    if placement.link != 0u {
        contacts += f32(placement.joint_count);
    }
    let share = select(select(1.0, LONE_SHARE, contacts < 1.5), 0.01, contacts < 0.5);
    return select(RESTING, IDLE, pace > share * slow);
}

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
    turn_body(state, body, progress.turn, parameters.substeps);
    let path = placement.share * progress.translation;
    // Tumbling can overflow too. Where a driver drops these tests, `aabbs.wesl` finds that in the next step.
    if !is_sound((*state).angular) || !is_sound((*state).rotation.xyz) || greatest(abs(position_of(*state) + path)) > WORLD_LIMIT {
        return false;
    }
    let offset = (*state).offset + path;
    let carried = round(offset / TICK);
    (*state).ticks += vec3<i32>(carried);
    (*state).offset = offset - carried * TICK;
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let placement = placements[slot];
    if states[slot].status == ASLEEP && placement.sorted_index != NONE && has(proxies[placement.sorted_index].aabb.flags, SLEEPING) {
        return;
    }
    let body = bodies[slot];
    var state = states[slot];
    states[slot].marks = 0u;
    states[slot].island = 0u;
    if state.status == EMPTY || has(body.flags, STATIC) {
        return;
    }
    if advance(&state, body, placement) {
        let inverse_mass = solver_bodies[placement.sorted_index].mass.inverse_mass;
        // Rounding must not leave a body braced.
        state.brace = select(1.0, body.inverse_mass / inverse_mass, body.inverse_mass > 1.001 * inverse_mass);
        let rested = select(state.rest_time, 0.0, state.status == ASLEEP) + parameters.time_step;
        state.activity = activity_of(state, body, placement);
        state.rest_time = select(0.0, min(rested, REST_TIME), state.activity == RESTING);
        state.status = AWAKE;
        state.marks = 0u;
        state.island = 0u;
        states[slot] = state;
        poses[slot] = Pose(position_of(state), AWAKE, state.rotation);
    } else {
        states[slot].status = SET_ASIDE;
        states[slot].activity = MOVING;
        states[slot].rest_time = 0.0;
        poses[slot].status = SET_ASIDE;
        atomicAdd(&counters.set_aside, 1u);
    }
}
