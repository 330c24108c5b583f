// For each place: wakes the sleepers whose bounds a restless body's overlap.
// With `ACROSS` it takes those that meet only across periodic sides.

import package::buffers::read::{cells, entries, grid, parameters, plan};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DORMANT, NONE, RESTLESS, WORKGROUP};
import package::sleep::wake::wake;
@if(ACROSS) import package::broadphase::across::{begin_search, end_search, has_candidate, next_level, take_candidate};
@if(!ACROSS) import package::broadphase::search::{begin_search, end_search, has_candidate, next_level, take_candidate};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if plan.halted != 0u || grid.sleeping_levels == 0u || grid.restless_levels == 0u || place >= cells[parameters.buckets] {
        return;
    }
    let flags = entries[place].bounds.flags;
    if !has(flags, DORMANT | RESTLESS) {
        return;
    }
    let is_asleep = has(flags, DORMANT);
    begin_search(place, entries[place], select(grid.sleeping_levels, grid.restless_levels, is_asleep));
    while next_level() {
        while has_candidate() {
            let other = take_candidate();
            if other != NONE && has(entries[other].bounds.flags, select(DORMANT, RESTLESS, is_asleep)) {
                wake(entries[select(other, place, is_asleep)].slot);
            }
        }
    }
    end_search();
}
