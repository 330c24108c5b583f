// For each sorted body: ties it to the bodies whose AABBs overlap its own, and foresees what their meeting needs. Unless that is for a
// `PROBE`, it counts the company of the fast ones. With `ACROSS` it takes those that meet only across periodic sides.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{bodies, cells, grid, pair_laws, parameters, plan, proxies, states};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, MOST_SUBSTEPS_IN_A_STEP, NONE, SENSOR, SPHERE, WORKGROUP};
import package::effort::needs::{level_to_be_slow, rung_above, substeps_on};
import package::effort::ties::tie_for_effort;
import package::solver::contact_law::pair_of;
import package::tuning::MOST_PAIRS;
@if(ACROSS) import package::broadphase::across::{begin_search, end_search, has_candidate, next_level, search, take_candidate};
@if(!ACROSS) import package::broadphase::search::{begin_search, end_search, has_candidate, next_level, search, take_candidate};

fn is_fast(slot: u32) -> bool {
    return level_to_be_slow(bodies[slot], states[slot]) > 0u;
}

// How far a blow is beyond what the least substeps bear, if the heavier would crush the lighter. One that is only run into
// is squeezed by nothing.
fn blow_excess(heavy: u32, light: u32) -> f32 {
    if !has(bodies[heavy].flags, DYNAMIC) {
        return 0.0;
    }
    let speed = min(length(states[heavy].linear), distance(states[heavy].linear, states[light].linear));
    return speed / bodies[heavy].inverse_mass * (bodies[light].inverse_mass / bodies[light].size) * parameters.blow_scale;
}

// The same for their bond, which must not stretch so far that it breaks before its time.
fn bond_excess(one: u32, other: u32) -> f32 {
    if parameters.strongest_bond == 0.0 {
        return 0.0;
    }
    let pair = pair_of(vec2(bodies[one].material, bodies[other].material));
    let sizes = vec2(bodies[one].size, bodies[other].size);
    let radius_share = select(1.0, max(sizes.x, sizes.y) / (sizes.x + sizes.y), has(bodies[one].flags & bodies[other].flags, SPHERE));
    let pull_off = select(pair_laws[min(pair, MOST_PAIRS - 1u)].pull_off, 0.0, pair == NONE);
    return pull_off * radius_share * (bodies[one].inverse_mass + bodies[other].inverse_mass) * parameters.bond_scale;
}

// Asks for the substeps that two bodies will need if they meet, before any overlap shows it.
fn foresee_meeting(slots: vec2<u32>) {
    let pair = select(slots.yx, slots, bodies[slots.x].inverse_mass < bodies[slots.y].inverse_mass || (bodies[slots.x].inverse_mass == bodies[slots.y].inverse_mass && slots.x < slots.y));
    let excess = max(blow_excess(pair.x, pair.y), bond_excess(pair.x, pair.y));
    if excess > 1.0 {
        atomicMax(&effort_islands[pair.y].substeps, substeps_on(rung_above(u32(min(ceil(f32(parameters.substeps) * sqrt(excess)), f32(MOST_SUBSTEPS_IN_A_STEP))))));
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if plan.halted != 0u || sorted_index >= cells[parameters.buckets] || has(proxies[sorted_index].aabb.flags, SENSOR) {
        return;
    }
    let own = proxies[sorted_index];
    @if(PROBE) let keeps_count = false;
    @else let keeps_count = has(own.aabb.flags, DYNAMIC) && is_fast(own.slot);
    begin_search(sorted_index, own, select(grid.moving_levels, grid.levels, has(own.aabb.flags, DYNAMIC)));
    while next_level() {
        while has_candidate() {
            if take_candidate() == NONE || has(search.flags, SENSOR) || !has(own.aabb.flags | search.flags, DYNAMIC) {
                continue;
            }
            tie_for_effort(vec2(own.slot, search.slot), vec2(own.aabb.flags, search.flags));
            foresee_meeting(vec2(own.slot, search.slot));
            if keeps_count && has(search.flags, DYNAMIC) && is_fast(search.slot) {
                atomicAdd(&effort_islands[own.slot].company, 1u);
                atomicAdd(&effort_islands[search.slot].company, 1u);
            }
        }
    }
    end_search();
}
