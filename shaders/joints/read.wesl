// For each joint: how it stands, and what it carried at the end of the last step.

import package::buffers::read::{joints, parameters, plan, states};
import package::buffers::write::joint_readings;
import package::common::maths::{between, unpacked};
import package::common::threads::{Thread, item};
import package::constants::{JOINT_FIXED, WORKGROUP};
import package::joints::frame::frame_of;
import package::joints::joint::{direction_of, mask_of, own_axes};
import package::joints::records::JointReading;
import package::joints::speed::speed_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u {
        return;
    }
    let joint = joints[index];
    if joint.kind == 0u {
        joint_readings[index] = JointReading();
        return;
    }
    let first = states[joint.slots.x];
    let second = states[joint.slots.y];
    let frame = frame_of(joint, first.rotation, second.rotation, between(first, second));
    let axes = own_axes(frame.axis, frame.side);
    let speed = speed_of(joint.kind, frame, first, second);
    var load = mat2x3(joint.force, joint.torque);
    for (var coordinate = 0u; coordinate < select(3u, 0u, joint.kind == JOINT_FIXED); coordinate++) {
        load += axes * mask_of(1u << direction_of(joint.kind, coordinate)) * dot(unpacked(joints[index].axial[coordinate]), vec3(1.0));
    }
    let whole = f32(joint.is_broken == 0u);
    joint_readings[index] = JointReading(frame.coordinates, speed, whole * load[0], select(whole * (joint.axial[0].y + joint.axial[0].z), 0.0, joint.kind == JOINT_FIXED), whole * load[1], joint.kind);
}
