// For each joint: removes it if a sink has taken one of its bodies, and wakes the other.

import package::buffers::read::{parameters, plan, states};
import package::buffers::write::joints;
import package::common::threads::{Thread, item};
import package::constants::{EMPTY, WORKGROUP};
import package::sleep::wake_body::wake_body;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joints[index].kind == 0u {
        return;
    }
    let slots = joints[index].slots;
    if states[slots.x].status == EMPTY || states[slots.y].status == EMPTY {
        joints[index].kind = 0u;
        wake_body(slots.x);
        wake_body(slots.y);
    }
}
