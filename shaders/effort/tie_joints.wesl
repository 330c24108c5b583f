// For each joint: ties its bodies into an island of effort.

import package::buffers::read::{aabbs, joints, parameters, plan};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, SLEEPING, WORKGROUP};
import package::effort::ties::tie_for_effort;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joints[index].kind == 0u || joints[index].is_broken != 0u {
        return;
    }
    let slots = joints[index].slots;
    let flags = vec2(aabbs[slots.x].flags, aabbs[slots.y].flags);
    if all(flags != vec2(0u)) && has(flags.x | flags.y, DYNAMIC | SLEEPING) {
        tie_for_effort(slots, flags);
    }
}
