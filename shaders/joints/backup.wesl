// For each joint, before the substeps: keeps what they will change of it and of its bodies. With `RESTORE` it puts that
// back, if the step is to be run again with more impact rounds.

import package::buffers::atomics::counters;
import package::buffers::read::{parameters, plan};
import package::buffers::write::{joint_backups, joints, states};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::joints::records::JointBackup;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u || joints[index].kind == 0u {
        return;
    }
    let slots = joints[index].slots;
    @if(RESTORE) if atomicLoad(&counters.has_unfinished_impacts) != 0u {
        joints[index] = joint_backups[index].joint;
        states[slots.x].rotation = joint_backups[index].rotations[0];
        states[slots.y].rotation = joint_backups[index].rotations[1];
    }
    @if(!RESTORE) {
        joint_backups[index] = JointBackup(joints[index], mat2x4(states[slots.x].rotation, states[slots.y].rotation));
    }
}
