// For each sorted body: ties it to the bodies whose AABBs overlap its own, and foresees their blows. Unless that is for a
// `PROBE`, it counts the company of the fast ones. With `ACROSS` it takes those that meet only across periodic sides.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{bodies, cells, grid, parameters, plan, proxies, states};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, MOST_SUBSTEPS_IN_A_STEP, NONE, SENSOR, SLEEPING, WORKGROUP};
import package::effort::needs::{level_to_be_slow, rung_above, substeps_on};
import package::effort::ties::tie_for_effort;
@if(ACROSS) import package::broadphase::across::{begin_search, end_search, has_candidate, next_level, search, take_candidate};
@if(!ACROSS) import package::broadphase::search::{begin_search, end_search, has_candidate, next_level, search, take_candidate};

fn is_fast(slot: u32) -> bool {
    return level_to_be_slow(bodies[slot], states[slot]) > 0u;
}

// Asks for the substeps in which the heavier would not crush the lighter. One that is only run into is squeezed by nothing.
fn foresee_blow(slots: vec2<u32>) {
    let pair = select(slots.yx, slots, bodies[slots.x].inverse_mass < bodies[slots.y].inverse_mass || (bodies[slots.x].inverse_mass == bodies[slots.y].inverse_mass && slots.x < slots.y));
    let speed = min(length(states[pair.x].linear), distance(states[pair.x].linear, states[pair.y].linear));
    let excess = speed / bodies[pair.x].inverse_mass * (bodies[pair.y].inverse_mass / bodies[pair.y].size) * parameters.blow_scale;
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
            if has(own.aabb.flags, DYNAMIC | SLEEPING) && has(search.flags, DYNAMIC | SLEEPING) {
                foresee_blow(vec2(own.slot, search.slot));
            }
            if keeps_count && has(search.flags, DYNAMIC) && is_fast(search.slot) {
                atomicAdd(&effort_islands[own.slot].company, 1u);
                atomicAdd(&effort_islands[search.slot].company, 1u);
            }
        }
    }
    end_search();
}
