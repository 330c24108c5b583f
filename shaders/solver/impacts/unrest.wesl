// For each sorted body that can move, in the first substep, once forces and the warm start have acted: its unrest, as
// `threshold.wesl` has it.

import package::buffers::read::{motions, parameters, plan, solver_bodies, states};
import package::buffers::write::adjacencies;
import package::common::maths::across;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::effort::needs::need_of;
import package::effort::pace::{pace, take_pace};
import package::solver::bearing::downwards;
import package::solver::impacts::threshold::{packed_unrest, whole_threshold};
import package::tuning::IDLE_SPEED;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count || adjacencies[sorted_index].degree == 0u || adjacencies[sorted_index].degree == NONE {
        return;
    }
    take_pace(adjacencies[sorted_index].effort);
    let state = states[adjacencies[sorted_index].slot];
    let body = solver_bodies[sorted_index];
    let changes = vec2(length(across(body.velocity.linear - state.linear, downwards())), length(across(motions[sorted_index].free_linear - state.linear, downwards())));
    // What it bears beyond its weight may press it either way.
    let borne = need_of(state).load * body.mass.inverse_mass - abs(motions[sorted_index].gravity_scale) * parameters.gravity_strength;
    let acceleration = max(max(changes.x, changes.y) / pace.substep, borne);
    let idle = IDLE_SPEED * parameters.rest_speed * sqrt(body.velocity.size) / whole_threshold();
    adjacencies[sorted_index].flags |= packed_unrest(max(acceleration / max(parameters.gravity_strength, 1e-30), idle));
}
