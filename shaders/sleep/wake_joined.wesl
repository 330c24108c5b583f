// For each joint with one end asleep: wakes that end if the other is awake or moves.

import package::buffers::read::{aabbs, joints, parameters, plan};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, FRESH, RESTLESS, SLEEPING, WORKGROUP};
import package::sleep::wake::wake;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joints[index].kind == 0u || joints[index].is_broken != 0u {
        return;
    }
    let slots = select(joints[index].slots.yx, joints[index].slots, has(aabbs[joints[index].slots.x].flags, SLEEPING));
    let other = aabbs[slots.y].flags;
    if has(aabbs[slots.x].flags, SLEEPING) && has(other, RESTLESS | DYNAMIC | FRESH) {
        wake(slots.x);
    }
}
