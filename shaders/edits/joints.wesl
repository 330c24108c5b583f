// For each joint that is edited: applies its edits in order, and wakes its bodies. The host sorts them by slot.

import package::buffers::read::{batch_round, bodies, joint_edits, plan};
import package::buffers::write::{joints, states};
import package::common::maths::{compose, conjugate, packed, quaternion_of, rotate, unpacked, unrotate};
import package::common::periods::{repeats, towards_nearest};
import package::common::records::Packed;
import package::common::threads::{Thread, item};
import package::constants::{EDIT_FORCE, EDIT_INSERT, EDIT_REDEFINE, EDIT_RESHAPE, EDIT_RESTORE, LAUNCHED, WORKGROUP};
import package::sleep::wake_body::wake_body;

// A drive that is taken away leaves no load.
fn kept(loads: Packed, is_driven: u32) -> Packed {
    return packed(select(vec3(0.0), unpacked(loads), is_driven != 0u));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let start = batch_round.start + item(thread);
    if start >= batch_round.end || plan.halted != 0u {
        return;
    }
    let slot = joint_edits[start].slot;
    if start > batch_round.start && joint_edits[start - 1u].slot == slot {
        return;
    }
    for (var index = start; index < batch_round.end && joint_edits[index].slot == slot; index++) {
        if joint_edits[index].operation == EDIT_FORCE {
            joints[slot].plain_force = joint_edits[index].joint.plain_force;
            wake_body(joints[slot].slots.x);
            wake_body(joints[slot].slots.y);
            continue;
        }
        let edit = joint_edits[index];
        var joint = edit.joint;
        let has_new_armature = edit.operation == EDIT_INSERT || (edit.operation == EDIT_REDEFINE && joints[slot].armature == 0.0);
        if has_new_armature && joint.armature > 0.0 {
            states[joint.slots.x].marks |= LAUNCHED;
        }
        if edit.operation == EDIT_INSERT {
            let first = states[joint.slots.x];
            let second = states[joint.slots.y];
            joint.first_anchor = unrotate(first.rotation, towards_nearest(first, edit.first_ticks, joint.first_anchor, repeats(bodies[joint.slots.x])));
            joint.second_anchor = unrotate(second.rotation, towards_nearest(second, edit.second_ticks, joint.second_anchor, repeats(bodies[joint.slots.y])));
            joint.first_axes = compose(compose(conjugate(first.rotation), edit.joint.first_axes), quaternion_of(vec3(joint.angle, 0.0, 0.0)));
            joint.second_axes = compose(conjugate(second.rotation), edit.joint.first_axes);
        } else if edit.operation == EDIT_RESHAPE {
            // The edit has, for each body, the pose of its old principal axes along the new.
            joint = joints[slot];
            joint.first_anchor = edit.joint.first_anchor + rotate(edit.joint.first_axes, joint.first_anchor);
            joint.second_anchor = edit.joint.second_anchor + rotate(edit.joint.second_axes, joint.second_anchor);
            joint.first_axes = compose(edit.joint.first_axes, joint.first_axes);
            joint.second_axes = compose(edit.joint.second_axes, joint.second_axes);
        } else if edit.operation == EDIT_REDEFINE {
            joint = joints[slot];
            joint.drives = edit.joint.drives;
            joint.traits = edit.joint.traits;
            joint.strengths = edit.joint.strengths;
            joint.plain_force = edit.joint.plain_force;
            joint.armature = edit.joint.armature;
            joint.offset = edit.joint.offset;
            joint.axial = array(kept(joint.axial[0], joint.traits & 1u), kept(joint.axial[1], joint.traits & 2u), kept(joint.axial[2], joint.traits & 4u));
        }
        joints[slot] = joint;
        if edit.operation != EDIT_RESTORE {
            wake_body(joint.slots.x);
            wake_body(joint.slots.y);
        }
    }
}
