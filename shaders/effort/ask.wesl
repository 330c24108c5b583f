// For each sorted body that can move, after the substeps: what it asks of the next step, from how it has fared.

import package::broadphase::travel::swing_of;
import package::buffers::atomics::{counters, effort_islands};
import package::buffers::read::{adjacencies, bodies, parameters, plan, proxies, solver_bodies};
import package::buffers::write::states;
import package::common::maths::{greatest, has, least, unit_or, unrotate};
import package::common::records::{Body, State};
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, HAS_JOINTS, MOST_SUBSTEPS_IN_A_STEP, NONE, SPHERE, WORKGROUP};
import package::effort::needs::{effort_of, level_above, level_to_be_slow, need_of, packed_need};
import package::effort::pace::{level_in, pace, take_level, take_pace};
import package::solver::records::Bearing;
import package::tuning::{BUCKLING, CROWD, EFFORT_MARGIN, LOAD_RISE, MOST_TURN, NO_POINT, OVERLAP_AIM, PLUMB};

// The substeps at which the stack that it is in would not buckle, as a multiple of those that it has. Only one whose load
// leans asks for more.
fn for_height(body: Body, down: vec3<f32>, bearing: Bearing, load: f32, weight: f32) -> f32 {
    let stack = unpack2x16float(bearing.stack);
    let half_width = least(select(body.half_extents, vec3(NO_POINT), abs(down) > vec3(0.5)));
    let storeys = min(0.5 * stack.x * bearing.strongest / pace.substep, 2.0 * load) / weight;
    let gravity = weight * body.inverse_mass;
    let slenderness = storeys * storeys * storeys * gravity * 0.5 * dot(body.half_extents, abs(down)) / (half_width * half_width);
    let need = pace.substep * sqrt(slenderness / BUCKLING);
    return select(min(need, 1.0 / EFFORT_MARGIN), need, stack.y * body.size > 10.0 * PLUMB * half_width);
}

// The level at which its contacts are found often enough. `state` is that of the collision step's start.
fn level_for(sorted_index: u32, slot: u32, body: Body, state: State) -> u32 {
    var level = need_of(state).level;
    if parameters.collision_step == 0u {
        let is_crowded = parameters.has_effort_passes != 0u && atomicLoad(&effort_islands[slot].company) >= CROWD;
        level = min(level_to_be_slow(body, state), select(max(level, 1u) - 1u, NONE, is_crowded));
    }
    // A body with a joint is turned in every substep.
    if adjacencies[sorted_index].degree == 0u || has(proxies[sorted_index].aabb.flags, HAS_JOINTS) {
        return level;
    }
    var turning = state;
    turning.angular = solver_bodies[sorted_index].velocity.angular;
    take_level(0u);
    return max(level, level_above(min(length(swing_of(body, turning)) / MOST_TURN, 16.0)));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count || !has(proxies[sorted_index].aabb.flags, DYNAMIC) {
        return;
    }
    let slot = proxies[sorted_index].slot;
    let body = bodies[slot];
    let state = states[slot];
    let bearing = adjacencies[sorted_index].bearing;
    let strain = adjacencies[sorted_index].strain;
    let effort = effort_of(state);
    take_pace(effort);
    let had = pace.substeps << level_in(effort);
    var need = need_of(state);
    let weight = abs(body.gravity_scale) * parameters.gravity_strength / body.inverse_mass;
    let load = min(bearing.strongest / pace.substep, LOAD_RISE * max(need.load, weight));
    let down = unrotate(state.rotation, unit_or(parameters.gravity, vec3(0.0)));
    let is_in_stack = bearing.stack != 0u && weight > 0.0 && !has(body.flags, SPHERE) && greatest(abs(down)) > 1.0 - 0.1 * PLUMB;

    // A load that has just come may be a blow's.
    var overlap = strain.lasting * min(1.0, 2.0 * load * pace.substep / max(bearing.strongest, 1e-37) + f32(bearing.strongest == 0.0));
    let aim = OVERLAP_AIM * parameters.overlap_limit * select(1.0, OVERLAP_AIM, is_in_stack);
    let band = EFFORT_MARGIN * EFFORT_MARGIN;
    if strain.depth < band * need.mark && need.mark < band * strain.depth {
        overlap = select(min(overlap, aim), 0.0, OVERLAP_AIM * overlap > aim && band * overlap > need.mark);
    }
    need.mark = select(select(0.0, need.mark, strain.depth > aim), strain.depth, overlap > aim);
    // Overlap goes with the square of the substep.
    var factor = sqrt(max(overlap, strain.foreseen) / aim);
    if is_in_stack {
        factor = max(factor, for_height(body, down, bearing, load, weight));
    }
    let wanted = u32(ceil(clamp(EFFORT_MARGIN * factor, 0.5, select(1.0, 4.0, factor > 1.0)) * f32(had) - 1e-3));
    need.substeps = max(min(wanted, MOST_SUBSTEPS_IN_A_STEP), select(need.substeps, 0u, parameters.collision_step == 0u));
    need.load = load;
    need.drive = bearing.net / pace.substep;
    need.level = level_for(sorted_index, slot, body, state);
    let packed_words = packed_need(need, effort);
    states[slot].effort = packed_words.x;
    states[slot].loads = packed_words.y;

    let is_capped = had + (1u << level_in(effort)) > parameters.substep_cap;
    if is_capped && strain.lasting > parameters.overlap_limit && atomicLoad(&counters.lasting_overlap) < bitcast<u32>(strain.lasting) {
        atomicMax(&counters.lasting_overlap, bitcast<u32>(strain.lasting));
    }
}
