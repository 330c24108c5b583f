// For each sorted body that can move, after the substeps: what it asks of the next step, from how it has fared.

import package::broadphase::travel::swing_of;
import package::buffers::atomics::counters;
import package::buffers::read::{adjacencies, bodies, edges, parameters, plan, proxies, solver_bodies};
import package::buffers::write::states;
import package::common::manifolds::manifold_at;
import package::common::maths::{greatest, halves_in, has, unrotate};
import package::common::records::{Body, State};
import package::common::threads::{Thread, item};
import package::constants::{
    CAPSULE, COMPOUND, CYLINDER, DYNAMIC, EDGE_MANIFOLD, EDGE_SECOND, HAS_JOINTS, IN_CROWD, MOST_SUBSTEPS,
    MOST_SUBSTEPS_IN_A_STEP, NONE, POINT_TOUCHES, SPHERE, UPRIGHT, WORKGROUP,
};
import package::effort::needs::{effort_of, level_above, level_to_be_slow, need_of, packed_need};
import package::effort::pace::{level_in, pace, take_level, take_pace};
import package::effort::stacks::{for_height, is_in_stack};
import package::solver::bearing::downwards;
import package::solver::graph::edges::{contact_of, is_joint};
import package::tuning::{EFFORT_MARGIN, LOAD_RISE, MOST_SWING_PARTS, MOST_TURN, OVERLAP_AIM, SKIN};

// The sum of the arms, along their normals, of the contacts that pull on it as on a hook.
fn hooks_of(sorted_index: u32) -> f32 {
    var hooks = 0.0;
    let start = adjacencies[sorted_index].start;
    for (var index = start; index < start + adjacencies[sorted_index].degree; index++) {
        let edge = edges[index];
        if has(edge, EDGE_MANIFOLD) && !is_joint(edge) {
            let manifold = manifold_at(contact_of(edge));
            let outwards = select(manifold.first_arm.z, -manifold.second_arm.z, has(edge, EDGE_SECOND));
            hooks += select(0.0, max(outwards, 0.0), has(manifold.traits, 15u * POINT_TOUCHES));
        }
    }
    return hooks;
}

// The radius of the widest dome that it may rock on, or zero.
fn dome_of(sorted_index: u32, body: Body) -> f32 {
    var dome = 0.0;
    let start = adjacencies[sorted_index].start;
    for (var index = start; index < start + adjacencies[sorted_index].degree; index++) {
        let edge = edges[index];
        if has(edge, EDGE_MANIFOLD) && !has(edge, EDGE_SECOND) && !is_joint(edge) {
            let manifold = manifold_at(contact_of(edge));
            let is_round = has(bodies[proxies[manifold.second].slot].flags, SPHERE | CAPSULE | CYLINDER);
            dome = max(dome, select(0.0, manifold.second_arm.z, is_round && countOneBits(manifold.traits & (15u * POINT_TOUCHES)) <= 2u));
        }
    }
    return select(0.0, dome, dome > body.outer_radius);
}

// The level at which its contacts are found often enough. `state` is that of the collision step's start.
fn level_for(sorted_index: u32, body: Body, state: State, load: f32) -> u32 {
    let asked = need_of(state).level;
    let kept = select(max(asked, 1u) - 1u, NONE, has(adjacencies[sorted_index].flags, IN_CROWD));
    let level = select(asked, min(level_to_be_slow(body, state), kept), parameters.collision_step == 0u);
    // A body with a joint is turned in every substep.
    if adjacencies[sorted_index].degree == 0u || has(proxies[sorted_index].aabb.flags, HAS_JOINTS) {
        return level;
    }
    var turning = state;
    turning.angular = solver_bodies[sorted_index].velocity.angular;
    take_level(0u);
    var turn = length(swing_of(body, turning));
    // Moving among several contacts, it would catch on planes that it should fall past.
    if adjacencies[sorted_index].degree > 2u && length(solver_bodies[sorted_index].velocity.linear) * pace.time_step > SKIN * body.size {
        turn = max(turn, pace.time_step * sqrt(abs(body.gravity_scale) * parameters.gravity_strength / body.size));
    }
    // In tension, as a chain's ring is, or on a dome, it swings as on a spring, and that must be followed too.
    var lever = 0.0;
    if has(body.flags, COMPOUND) && load > 0.0 {
        lever = hooks_of(sorted_index);
    }
    if !has(body.flags, SPHERE) && adjacencies[sorted_index].degree <= 2u {
        lever += dome_of(sorted_index, body);
    }
    turn = max(turn, pace.time_step * sqrt(load * lever * greatest(body.inverse_inertia)));
    return max(level, level_above(min(turn / MOST_TURN, MOST_SWING_PARTS)));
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
    let forces = halves_in(bearing.impulses) / pace.substep;
    need.load = min(forces.x, LOAD_RISE * max(need.load, weight));
    // A joint may carry what no contact does.
    need.drive = max(forces.y, select(0.0, weight, has(proxies[sorted_index].aabb.flags, HAS_JOINTS)));
    // A load that has just come may be a blow's, and counts for only as much of it as has lasted.
    let lasted = select(1.0, max(2.0 * need.load / forces.x, OVERLAP_AIM), 2.0 * need.load < forces.x);

    let is_upright = has(adjacencies[sorted_index].flags, UPRIGHT);
    let loose = OVERLAP_AIM * parameters.overlap_limit;
    // Overlaps add up in a stack. And one that is too deep already comes out only if its load leaves room.
    let aim = loose * select(1.0, OVERLAP_AIM, is_upright || strain.depth > loose);
    let rises = lasted * strain.lasting > loose;
    need.is_sunk = rises || (need.is_sunk && strain.depth > loose);
    // Overlap goes with the square of the substep.
    let held = min(lasted * strain.explained / aim, 1.0);
    var factor = sqrt(max(max(held, select(0.0, strain.lasting / aim, rises)), strain.foreseen / loose));
    need.is_tall = need.is_tall && parameters.collision_step != 0u;
    if is_upright && lasted == 1.0 {
        let down = unrotate(states[slot].rotation, downwards());
        // A load that grows with the effort is that of a frame round the stack, and no sign of its height.
        let most = select(1e30, 1.0, forces.x > need.load);
        let height = min(for_height(body, down, halves_in(bearing.stack), weight, need.substeps > parameters.substeps), most);
        if height > max(factor, 0.5) && is_in_stack(sorted_index) {
            factor = height;
            need.is_tall = true;
        }
    }
    let wanted = min(EFFORT_MARGIN * factor, select(1.0, f32(MOST_SUBSTEPS_IN_A_STEP), factor > 1.0)) * f32(had);
    let kept = select(f32(need.substeps), 0.75 * f32(min(had, need.substeps)), parameters.collision_step == 0u);
    need.substeps = min(u32(ceil(max(max(wanted, kept) - 1e-3, 0.0))), MOST_SUBSTEPS_IN_A_STEP);
    need.level = level_for(sorted_index, body, state, need.load);
    let packed_words = packed_need(need, effort);
    states[slot].effort = packed_words.x;
    states[slot].loads = packed_words.y;

    let is_capped = had + (1u << level_in(effort)) > min(parameters.substep_cap, MOST_SUBSTEPS << parameters.level_cap);
    if is_capped && strain.lasting > parameters.overlap_limit && atomicLoad(&counters.lasting_overlap) < bitcast<u32>(strain.lasting) {
        atomicMax(&counters.lasting_overlap, bitcast<u32>(strain.lasting));
    }
}
