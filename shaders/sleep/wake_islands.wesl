// For each sleeper: it takes part in this step after all if its island is marked, and is otherwise counted.

import package::buffers::atomics::{counters, grid, islands};
import package::buffers::read::{cells, parameters, plan, states};
import package::buffers::write::entries;
import package::common::maths::{has, item};
import package::constants::{DORMANT, DYNAMIC, LEVEL_SHIFT, WORKGROUP};
import package::dialects::portable::Thread;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if plan.halted != 0u || place >= cells[parameters.buckets] {
        return;
    }
    let flags = entries[place].flags;
    if !has(flags, DORMANT) {
        return;
    }
    if atomicLoad(&islands[states[entries[place].slot].island - 1u].flags) == 0u {
        atomicAdd(&counters.asleep, 1u);
    } else {
        entries[place].flags = flags ^ (DYNAMIC | DORMANT);
        let level = 1u << ((flags >> LEVEL_SHIFT) & 31u);
        if !has(atomicLoad(&grid.moving_levels), level) {
            atomicOr(&grid.moving_levels, level);
        }
    }
}
