// For each sorted body: wakes the sleepers whose AABBs a restless body's overlap.
// With `ACROSS` it takes those that meet only across periodic sides.

import package::buffers::read::{cells, grid, parameters, plan, proxies};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{NONE, RESTLESS, SLEEPING, WORKGROUP};
import package::sleep::wake::wake;
@if(ACROSS) import package::broadphase::across::{begin_search, end_search, has_candidate, next_level, take_candidate};
@if(!ACROSS) import package::broadphase::search::{begin_search, end_search, has_candidate, next_level, take_candidate};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if plan.halted != 0u || grid.sleeping_levels == 0u || grid.restless_levels == 0u || sorted_index >= cells[parameters.buckets] {
        return;
    }
    let flags = proxies[sorted_index].aabb.flags;
    if !has(flags, SLEEPING | RESTLESS) {
        return;
    }
    let is_asleep = has(flags, SLEEPING);
    begin_search(sorted_index, proxies[sorted_index], select(grid.sleeping_levels, grid.restless_levels, is_asleep));
    while next_level() {
        while has_candidate() {
            let other = take_candidate();
            if other != NONE && has(proxies[other].aabb.flags, select(SLEEPING, RESTLESS, is_asleep)) {
                wake(proxies[select(other, sorted_index, is_asleep)].slot);
            }
        }
    }
    end_search();
}
