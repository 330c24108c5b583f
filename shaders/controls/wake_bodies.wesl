// For each slot, before a step: wakes the body if a user's own pass pushes it.

import package::buffers::read::{bodies, forces, parameters, plan};
import package::common::maths::{has, is_zero};
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, WORKGROUP};
import package::sleep::wake_body::wake_body;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || !has(bodies[slot].flags, DYNAMIC) {
        return;
    }
    if !(is_zero(forces[slot].linear) && is_zero(forces[slot].angular)) {
        wake_body(slot);
    }
}
