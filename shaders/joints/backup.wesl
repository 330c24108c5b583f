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
        let kept = joint_backups[index];
        joints[index].force = kept.force;
        joints[index].tension = kept.tension;
        joints[index].torque = kept.torque;
        joints[index].is_broken = kept.is_broken;
        joints[index].axial = kept.axial;
        joints[index].angle = kept.angle;
        joints[index].rate = kept.rate;
        states[slots.x].rotation = kept.rotations[0];
        states[slots.y].rotation = kept.rotations[1];
    }
    @if(!RESTORE) {
        let joint = joints[index];
        let rotations = mat2x4(states[slots.x].rotation, states[slots.y].rotation);
        joint_backups[index] = JointBackup(rotations, joint.force, joint.tension, joint.torque, joint.is_broken, joint.axial, joint.angle, joint.rate);
    }
}
