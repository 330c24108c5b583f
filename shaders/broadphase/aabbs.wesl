// For each slot: the AABB of the space that the body may touch during the step, and the level of the grid that it
// belongs to.

import package::broadphase::grid::with_level;
import package::broadphase::half_space::{HalfSpace, packed_half_space};
import package::broadphase::records::Aabb;
import package::broadphase::travel::{travel_of, whirls};
import package::buffers::atomics::{grid, islands};
import package::buffers::read::{bodies, parameters, states};
import package::buffers::write::aabbs;
import package::common::maths::{axes_of, greatest, has, is_sound, position_of};
import package::common::periods::{is_repeating, repeats};
import package::common::records::{Body, State};
import package::common::threads::{Thread, item};
import package::constants::{
    AABB_FLAGS, ASLEEP, DYNAMIC, EMPTY, FEW_BODIES, FINEST_EXPONENT, FRESH, MESH, MOVING, PLACED, PLANE, PLANE_LEVEL,
    REPEATING, RESTLESS, SENSOR, SET_ASIDE, SLEEPING, SPHERE, STATIC, WHIRLING, WOKEN, WORKGROUP,
};
import package::tuning::{SKIN, WORLD_LIMIT};

// What the body is to others in this step.
fn flags_of(body: Body, state: State) -> u32 {
    let flags = (body.flags & AABB_FLAGS) | select(0u, FRESH, has(state.marks, PLACED)) | select(0u, WHIRLING, whirls(body, state));
    if parameters.may_sleep == 0u || has(flags, SENSOR) {
        return flags;
    }
    if state.status == ASLEEP {
        return flags ^ (DYNAMIC | SLEEPING);
    }
    let is_driven = any(state.linear != vec3(0.0)) || any(state.angular != vec3(0.0));
    return flags | select(0u, RESTLESS, state.marks != 0u || select(is_driven, state.activity == MOVING, has(flags, DYNAMIC)));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots {
        return;
    }
    let state = states[slot];
    let position = position_of(state);
    if state.island != 0u && state.activity == MOVING && parameters.may_sleep != 0u {
        atomicOr(&islands[state.island - 1u].flags, WOKEN);
    }
    // A body about to leave the world takes no part, so that it can harm no other.
    let is_usable = state.status != EMPTY && state.status != SET_ASIDE && is_sound(state.linear) && is_sound(state.angular) && is_sound(state.rotation.xyz);
    if !is_usable || greatest(abs(position + state.linear * parameters.time_step)) > WORLD_LIMIT {
        aabbs[slot].flags = 0u;
        return;
    }
    let body = bodies[slot];
    let travel = travel_of(body, state);
    var found = Aabb(position, travel.around, vec3(0.0), flags_of(body, state));
    var level = PLANE_LEVEL;
    if has(body.flags, PLANE) {
        let normal = axes_of(state.rotation)[1];
        let margin = travel.around + 3e-7 * dot(abs(normal), abs(position));
        found = packed_half_space(HalfSpace(position, normal, margin, length(cross(state.angular * parameters.time_step, normal))), found.flags);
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
    aabbs[slot] = found;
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
    if has(found.flags, RESTLESS) && !has(atomicLoad(&grid.restless_levels), 1u << level) {
        atomicOr(&grid.restless_levels, 1u << level);
    }
    if is_repeating(found.flags) && !has(atomicLoad(&grid.repeating_levels), 1u << level) {
        atomicOr(&grid.repeating_levels, 1u << level);
    }
}
