// For each slot: the AABB of the space that the body may touch during the step, and the level of the grid that it
// belongs to. A body that asks for collision steps gets that of its first, or with `PROBE` of a later one, were nothing
// to push it: one AABB for the whole path of each grain in a fast stream would overlap thousands.
// With `SHORTLIST` it makes the list of `queries/shortlist.wesl`.

import package::broadphase::grid::with_level;
import package::broadphase::half_space::{HalfSpace, packed_half_space};
import package::broadphase::records::{Aabb, Proxy};
import package::broadphase::travel::{travel_of, whirls};
import package::buffers::atomics::{cells, counters, grid, islands};
import package::buffers::read::{batch_round, bodies, parameters, states};
import package::buffers::write::{aabbs, proxies};
import package::common::maths::{axes_of, greatest, has, is_sound, position_of};
import package::common::periods::{is_repeating, periods, periods_beyond, repeats};
import package::common::records::{Body, State};
import package::common::threads::{Thread, item};
import package::constants::{
    AABB_FLAGS, ASLEEP, DYNAMIC, EMPTY, FEW_BODIES, FINEST_EXPONENT, FRESH, GRANTING, MESH, MOVING, PLACED, PLANE,
    PLANE_LEVEL, REPEATING, RESTLESS, SENSOR, SET_ASIDE, SLEEPING, SPHERE, STATIC, WHIRLING, WOKEN, WORKGROUP,
};
import package::effort::needs::{effort_of, level_to_be_slow, need_of, own_level};
import package::effort::pace::{level_in, pace, take_level};
import package::effort::passes::call_for;
import package::queries::shortlist::is_near_a_query;
import package::tuning::{CROWD, SKIN, WORLD_LIMIT};

// What the body is to others in this step.
fn flags_of(body: Body, state: State) -> u32 {
    let flags = (body.flags & AABB_FLAGS) | select(0u, FRESH, has(state.marks, PLACED)) | select(0u, WHIRLING, whirls(body, state));
    if has(flags, DYNAMIC) && !has(flags, SENSOR) && level_in(effort_of(state)) < parameters.least_level {
        return flags ^ (DYNAMIC | SLEEPING);
    }
    if parameters.may_sleep == 0u || has(flags, SENSOR) {
        return flags;
    }
    if state.status == ASLEEP {
        return flags ^ (DYNAMIC | SLEEPING);
    }
    let is_driven = any(state.linear != vec3(0.0)) || any(state.angular != vec3(0.0));
    return flags | select(0u, RESTLESS, state.marks != 0u || select(is_driven, state.activity == MOVING, has(flags, DYNAMIC)));
}

fn level_of_path(body: Body, state: State) -> u32 {
    if !has(body.flags, DYNAMIC) || parameters.effort_passes == 0u {
        return parameters.least_level;
    }
    let granted = level_in(effort_of(state));
    return select(own_level(state), granted, parameters.collision_step != 0u && granted >= parameters.least_level && state.status != ASLEEP);
}

// At the start of that one of its own collision steps which holds the probe's moment.
fn foreseen(body: Body, present: State) -> State {
    var state = present;
    if has(body.flags, DYNAMIC) && state.status != ASLEEP {
        let time = pace.time_step * f32((batch_round.start << own_level(state)) / parameters.collision_steps);
        let gain = parameters.gravity * (body.gravity_scale * time);
        state.offset += (state.linear + 0.5 * gain) * time;
        state.linear += gain;
        state.offset -= select(vec3(0.0), periods_beyond(state) * periods(), repeats(body));
    }
    return state;
}

// Tells `plan` if the step needs the passes that grant effort.
fn note_need(body: Body, state: State) {
    if has(body.flags, STATIC) || parameters.substep_cap == parameters.substeps || parameters.collision_step != 0u {
        return;
    }
    // The margin covers rounding.
    let may_tear = 2.0 * body.inverse_mass * parameters.strongest_bond * parameters.bond_scale > 0.99;
    if need_of(state).substeps > parameters.substeps || own_level(state) > 0u || may_tear {
        call_for(GRANTING);
    }
    if !has(body.flags, DYNAMIC) || min(body.groups, body.collides_with) == 0u {
        return;
    }
    if level_to_be_slow(body, state) > 0u && atomicLoad(&counters.fast) <= CROWD {
        atomicAdd(&counters.fast, 1u);
    }
    let measures = bitcast<vec2<u32>>(vec2(length(state.linear) / body.inverse_mass, body.inverse_mass / body.size));
    if atomicLoad(&counters.momentum) < measures.x {
        atomicMax(&counters.momentum, measures.x);
    }
    if atomicLoad(&counters.frailty) < measures.y {
        atomicMax(&counters.frailty, measures.y);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots {
        return;
    }
    @if(SHORTLIST) if !is_near_a_query(slot) {
        return;
    }
    let body = bodies[slot];
    take_level(level_of_path(body, states[slot]));
    @if(PROBE) let state = foreseen(body, states[slot]);
    @else let state = states[slot];
    let position = position_of(state);
    if state.island != 0u && state.activity == MOVING && parameters.may_sleep != 0u && parameters.collision_step == 0u {
        atomicOr(&islands[state.island - 1u].flags, WOKEN);
    }
    // A body about to leave the world takes no part, so that it can harm no other.
    let is_usable = state.status != EMPTY && state.status != SET_ASIDE && is_sound(state.linear) && is_sound(state.angular) && is_sound(state.rotation.xyz);
    if !is_usable || greatest(abs(position + state.linear * pace.time_step)) > WORLD_LIMIT {
        @if(!SHORTLIST) {
            aabbs[slot].flags = 0u;
        }
        return;
    }
    @if(!PROBE) note_need(body, state);
    let travel = travel_of(body, state);
    var found = Aabb(position, travel.around, vec3(0.0), flags_of(body, state));
    var level = PLANE_LEVEL;
    if has(body.flags, PLANE) {
        let normal = axes_of(state.rotation)[1];
        let margin = travel.around + 3e-7 * dot(abs(normal), abs(position));
        found = packed_half_space(HalfSpace(position, normal, margin, length(cross(state.angular * pace.time_step, normal))), found.flags);
    } else {
        let outer = body.outer_radius;
        var half = body.half_extents;
        if !has(body.flags, SPHERE) {
            let axes = axes_of(state.rotation);
            half = abs(axes[0]) * half.x + abs(axes[1]) * half.y + abs(axes[2]) * half.z;
        }
        let margin = select(0.5 * SKIN * body.size + min(parameters.bridge_reach, body.size), 0.0, has(body.flags, STATIC | MESH)) + travel.around;
        found.centre += 0.5 * travel.along;
        found.flags |= select(0u, REPEATING, repeats(body));
        // Far from the origin the centre is rounded, and the AABB widens to cover that.
        let rounding = 2.4e-7 * abs(found.centre);
        found.radius = outer + margin + 0.5 * length(travel.along) + length(rounding);
        found.half = min(half + margin + travel.turning + 0.5 * abs(travel.along) + rounding, vec3(found.radius));

        // Widths within a factor of two share a level. The extra covers rounding when cells are worked out.
        let width = bitcast<u32>(2.0002 * greatest(found.half) + 5.0 * greatest(rounding));
        level = clamp(width >> 23u, FINEST_EXPONENT, FINEST_EXPONENT + PLANE_LEVEL - 1u) - FINEST_EXPONENT;
        // Looking first spares nearly every body a write to the same address.
        if atomicLoad(&grid.cell_sizes[level]) < width {
            atomicMax(&grid.cell_sizes[level], width);
        }
    }
    found.flags = with_level(found.flags, level);
    @if(SHORTLIST) {
        proxies[atomicAdd(&cells[parameters.buckets], 1u)] = Proxy(found, slot, body.world, body.groups, body.collides_with);
    } @else {
        aabbs[slot] = found;
    }
    if atomicLoad(&grid.counts[level]) <= FEW_BODIES {
        atomicAdd(&grid.counts[level], 1u);
    }
    if !has(atomicLoad(&grid.levels), 1u << level) {
        atomicOr(&grid.levels, 1u << level);
    }
    if has(found.flags, DYNAMIC | SENSOR) && !has(atomicLoad(&grid.moving_levels), 1u << level) {
        atomicOr(&grid.moving_levels, 1u << level);
    }
    if has(found.flags, SLEEPING) && !has(atomicLoad(&grid.sleeping_levels), 1u << level) {
        atomicOr(&grid.sleeping_levels, 1u << level);
    }
    // After a step's first collision step, only whether any body stands still is of use.
    if has(found.flags, SLEEPING) && parameters.collision_step != 0u && atomicLoad(&counters.asleep) == 0u {
        atomicStore(&counters.asleep, 1u);
    }
    if has(found.flags, RESTLESS) && !has(atomicLoad(&grid.restless_levels), 1u << level) {
        atomicOr(&grid.restless_levels, 1u << level);
    }
    if is_repeating(found.flags) && !has(atomicLoad(&grid.repeating_levels), 1u << level) {
        atomicOr(&grid.repeating_levels, 1u << level);
    }
}
