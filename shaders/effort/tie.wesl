// For each sorted body: ties it to the bodies whose AABBs overlap its own, and unless that is for a `PROBE`, counts the
// company of the fast ones. With `ACROSS` it takes those that meet only across periodic sides.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{bodies, cells, grid, parameters, plan, proxies, states};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, NONE, SENSOR, WORKGROUP};
import package::effort::needs::level_to_be_slow;
import package::effort::ties::tie_for_effort;
@if(ACROSS) import package::broadphase::across::{begin_search, end_search, has_candidate, next_level, search, take_candidate};
@if(!ACROSS) import package::broadphase::search::{begin_search, end_search, has_candidate, next_level, search, take_candidate};

fn is_fast(slot: u32) -> bool {
    return level_to_be_slow(bodies[slot], states[slot]) > 0u;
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
            if keeps_count && has(search.flags, DYNAMIC) && is_fast(search.slot) {
                atomicAdd(&effort_islands[own.slot].company, 1u);
                atomicAdd(&effort_islands[search.slot].company, 1u);
            }
        }
    }
    end_search();
}
