// For each slot with a mass: counts the body into its island, with its drive and the level and the blows that it meets.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{aabbs, parameters, plan, states};
import package::common::maths::has;
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, SLEEPING, WORKGROUP};
import package::effort::needs::{need_of, own_level};
import package::tuning::COUNTED_BODIES;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || !has(aabbs[slot].flags, DYNAMIC | SLEEPING) {
        return;
    }
    let root = root_of(slot);
    let level = max(own_level(states[slot]), atomicLoad(&effort_islands[slot].level));
    let drive = bitcast<u32>(need_of(states[slot]).drive);
    // Looking first spares nearly every body of a pile a write to the same address.
    if atomicLoad(&effort_islands[root].level) < level {
        atomicMax(&effort_islands[root].level, level);
    }
    let substeps = atomicLoad(&effort_islands[slot].substeps);
    if atomicLoad(&effort_islands[root].substeps) < substeps {
        atomicMax(&effort_islands[root].substeps, substeps);
    }
    if atomicLoad(&effort_islands[root].drive) < drive {
        atomicMax(&effort_islands[root].drive, drive);
    }
    if atomicLoad(&effort_islands[root].bodies) < COUNTED_BODIES {
        atomicAdd(&effort_islands[root].bodies, 1u);
    }
}
