// For each slot: has `carry.wesl` start afresh if a record that it kept for the body may no longer hold. Doing that is
// never wrong, so it need not wait for the plan.

import package::buffers::read::{parameters, plan};
import package::buffers::write::{carried, roles};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::sleep::roles::roles_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let before = roles[slot];
    let now = roles_of(slot);
    if now != before {
        roles[slot] = now;
        if (before & ~now) != 0u {
            carried.kept = 0u;
        }
    }
}
