// For each slot: counts the body into its island, and tells the island whether it may sleep.

import package::buffers::atomics::islands;
import package::buffers::read::{parameters, plan};
import package::common::maths::has;
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{BLOCKED, UNSETTLED, WORKGROUP};
import package::sleep::islands::{count_member, is_absent, is_moving, is_pile, is_ready, representative_of};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || is_absent(slot) {
        return;
    }
    let root = root_of(representative_of(slot));
    let known = atomicLoad(&islands[root].flags);
    let is_blocked = is_moving(slot) || has(atomicLoad(&islands[slot].flags), BLOCKED);
    let learnt = (select(0u, BLOCKED, is_blocked) | select(UNSETTLED, 0u, is_ready(slot))) & ~known;
    // Looking first spares nearly every body of a pile a write to the same address.
    if learnt != 0u {
        atomicOr(&islands[root].flags, learnt);
    }
    if !is_pile(known) && !is_blocked {
        count_member(root);
    }
}
