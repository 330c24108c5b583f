// For each sleeper: it takes part in this step after all if its island is marked, and is otherwise counted.

import package::broadphase::grid::level_of;
import package::buffers::atomics::{counters, grid, islands};
import package::buffers::read::{cells, parameters, plan, states};
import package::buffers::write::entries;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DORMANT, DYNAMIC, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if plan.halted != 0u || place >= cells[parameters.buckets] {
        return;
    }
    let flags = entries[place].bounds.flags;
    if !has(flags, DORMANT) {
        return;
    }
    if atomicLoad(&islands[states[entries[place].slot].island - 1u].flags) == 0u {
        atomicAdd(&counters.asleep, 1u);
    } else {
        entries[place].bounds.flags = flags ^ (DYNAMIC | DORMANT);
        let level = 1u << level_of(flags);
        if !has(atomicLoad(&grid.moving_levels), level) {
            atomicOr(&grid.moving_levels, level);
        }
    }
}
