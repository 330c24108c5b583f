// What the kernels that solve joints share. A joint locks some of six directions, and has one coordinate, along or
// about its axis, for limits, a motor and a spring.

import package::buffers::read::{joint_rows, parameters, plan};
import package::buffers::write::wrenches;
import package::common::maths::packed;
import package::constants::{JOINT_DISTANCE, JOINT_FIXED, JOINT_HINGE, JOINT_SLIDER, NONE};
import package::joints::records::JointRows;

fn takes_part(index: u32) -> bool {
    return index < parameters.joints && plan.halted == 0u && joint_rows[index].first != NONE;
}

fn is_sliding(kind: u32) -> bool {
    return kind == JOINT_SLIDER || kind == JOINT_DISTANCE;
}

// 1 for each linear and each angular direction that is locked: the two across the axis, and the one along it.
fn locks_of(kind: u32) -> mat2x3<f32> {
    let is_rigid = kind == JOINT_SLIDER || kind == JOINT_FIXED;
    return mat2x3(
        vec3(vec2(f32(kind != JOINT_DISTANCE)), f32(!is_sliding(kind))),
        vec3(vec2(f32(is_rigid || kind == JOINT_HINGE)), f32(is_rigid)),
    );
}

fn write_joint_wrench(index: u32, kind: u32, rows: JointRows) {
    let axial = rows.axis * (rows.axial.x + rows.axial.y + rows.axial.z);
    let linear = rows.linear + select(vec3(0.0), axial, is_sliding(kind));
    let angular = rows.angular + select(axial, vec3(0.0), is_sliding(kind));
    let at = 3u * (parameters.manifold_capacity + index);
    wrenches[at] = packed(linear);
    wrenches[at + 1u] = packed(cross(rows.first_arm, linear) + angular);
    wrenches[at + 2u] = packed(-cross(rows.second_arm, linear) - angular);
}
