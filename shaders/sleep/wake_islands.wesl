// For each sleeper: it takes part in this step after all if its island is marked, and is otherwise counted.

import package::broadphase::grid::level_of;
import package::buffers::atomics::{counters, grid, islands};
import package::buffers::read::{cells, parameters, plan, states};
import package::buffers::write::proxies;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, SLEEPING, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if plan.halted != 0u || sorted_index >= cells[parameters.buckets] {
        return;
    }
    let flags = proxies[sorted_index].aabb.flags;
    if !has(flags, SLEEPING) {
        return;
    }
    if atomicLoad(&islands[states[proxies[sorted_index].slot].island - 1u].flags) == 0u {
        atomicAdd(&counters.asleep, 1u);
    } else {
        proxies[sorted_index].aabb.flags = flags ^ (DYNAMIC | SLEEPING);
        let level = 1u << level_of(flags);
        if !has(atomicLoad(&grid.moving_levels), level) {
            atomicOr(&grid.moving_levels, level);
        }
    }
}
