// For each joint, at the end of a substep: keeps its loads for the next step, or breaks it.

import package::buffers::atomics::counters;
import package::buffers::write::{breaks, joint_rows, joints};
import package::common::maths::{has, is_sound_impulse, magnitude, packed, unpacked};
import package::common::threads::{Thread, item};
import package::constants::{JOINT_BREAKABLE, JOINT_DRIVEN, NONE, WORKGROUP};
import package::effort::pace::{effort_of_slots, is_last_substep, pace, take_substep};
import package::joints::coupling::coupled_push;
import package::joints::joint::{
    axial_impulse, has_passive_drive, is_axial, is_in_substeps, is_iterative, needs_axes, write_joint_wrench,
};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !is_in_substeps(index) || !take_substep(effort_of_slots(joints[index].slots)) {
        return;
    }
    let h = pace.substep;
    let linear = joint_rows[index].linear;
    let kind = joint_rows[index].kind;
    let traits = joint_rows[index].traits;
    let is_kept = is_last_substep() || has(traits, JOINT_BREAKABLE);
    var angular = vec3(0.0);
    if is_kept {
        angular = joint_rows[index].angular;
    }
    var whole = mat2x3(linear, angular);
    if needs_axes(kind, traits) {
        whole += axial_impulse(index);
    }
    let loads = vec2(magnitude(whole[0]), magnitude(whole[1])) / h;
    if has(traits, JOINT_BREAKABLE) && any(loads > joints[index].strengths) {
        joints[index].is_broken = 1u;
        joint_rows[index].first = NONE;
        write_joint_wrench(index, mat2x3<f32>(), mat2x3<f32>());
        breaks[atomicAdd(&counters.breaks, 1u)] = vec4(index, joints[index].generation, bitcast<vec2<u32>>(loads));
        return;
    }
    var is_usable = is_sound_impulse(linear) && is_sound_impulse(angular);
    for (var bits = select(0u, traits & JOINT_DRIVEN, is_kept); bits != 0u; bits &= bits - 1u) {
        let impulses = unpacked(joint_rows[index].drive_rows[firstTrailingBit(bits)].impulses);
        is_usable = is_usable && is_sound_impulse(impulses);
        if is_usable {
            joints[index].axial[firstTrailingBit(bits)] = packed(impulses / h);
        }
    }
    if !is_usable {
        return;
    }
    joints[index].tension = loads.x;
    if has_passive_drive(kind, traits) && joints[index].armature > 0.0 {
        let passive = joint_rows[index].drive_rows[1];
        joints[index].rate = (passive.push - passive.impulses.z) / passive.drag;
    }
    if is_last_substep() {
        joints[index].force = linear / h;
        joints[index].torque = angular / h;
        if is_axial(kind) {
            @if(COUPLED) let push = select(coupled_push(index), 0.0, is_iterative(traits));
            @else let push = 0.0;
            joints[index].axial[2].x = push / h;
        }
    } else {
        joint_rows[index].first_leverage = loads.x * h * length(joints[index].first_anchor);
        joint_rows[index].second_leverage = loads.x * h * length(joints[index].second_anchor);
    }
}
