// For each joint with one end asleep: wakes that end if the other is awake or moves.

import package::buffers::read::{bounds, joints, parameters, plan};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DORMANT, DYNAMIC, FRESH, RESTLESS, WORKGROUP};
import package::sleep::wake::wake;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joints[index].kind == 0u || joints[index].is_broken != 0u {
        return;
    }
    let slots = select(joints[index].slots.yx, joints[index].slots, has(bounds[joints[index].slots.x].flags, DORMANT));
    let other = bounds[slots.y].flags;
    if has(bounds[slots.x].flags, DORMANT) && has(other, RESTLESS | DYNAMIC | FRESH) {
        wake(slots.x);
    }
}
