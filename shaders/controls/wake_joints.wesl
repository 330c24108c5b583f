// For each joint, before a step: wakes its bodies if a user's own pass drives it.

import package::buffers::read::{joint_targets, joints, parameters, plan};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::sleep::wake_body::wake_body;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index < parameters.joints && plan.halted == 0u && joints[index].kind != 0u && joint_targets[index].used != 0u {
        wake_body(joints[index].slots.x);
        wake_body(joints[index].slots.y);
    }
}
