// For each member, in a round of finding the loads: moves those of its welds along their direction, and finds the next. With
// `LAST` it keeps them for the next step, or breaks the welds. A weld between two members is taken by its first.

import package::buffers::atomics::{counters, weldments};
import package::buffers::read::{iteration, joint_lists, members, parameters, placements, plan};
import package::buffers::write::{breaks, joint_rows, joints};
import package::common::maths::{has, is_sound_impulse, magnitude, packed, unpacked};
import package::common::spatial::motion_at;
import package::common::threads::{Thread, item};
import package::constants::{BRITTLE, JOINT_BREAKABLE, JOINT_WELDED, NONE, TORN, WORKGROUP};
import package::effort::pace::take_pace;
import package::joints::joint::link_in;
import package::weldments::loads::{direction_of, goes_on, load_of, stride_before};
import package::weldments::member::rotated;
import package::weldments::sums::{FORCE_UNIT, RESIDUALS, TOLERANCE, WORKS, add_to, sum_of, unit_of};

fn set_load(joint: u32, load: mat2x3<f32>, direction: mat2x3<f32>) {
    joints[joint].force = load[0];
    joints[joint].torque = load[1];
    joints[joint].axial[0] = packed(direction[0]);
    joints[joint].axial[1] = packed(direction[1]);
}

// The root of a round's residual, N.
fn residual_of(weldment: u32, round: u32) -> f32 {
    return sqrt(sum_of(weldment, RESIDUALS + round)) * unit_of(weldment, FORCE_UNIT);
}

// `other` is the member at the weld's other end, or `NONE`.
@if(!LAST) fn take_weld(index: u32, joint: u32, is_first: bool, other: u32, stride: f32) {
    let weldment = members[index].weldment;
    let load = load_of(joint, stride);
    if !goes_on(weldment, iteration.index) {
        set_load(joint, load, mat2x3<f32>());
        return;
    }
    var size = members[index].size;
    var strain = motion_at(members[index].potential, select(joint_rows[joint].second_arm, joint_rows[joint].first_arm, is_first)) * select(-1.0, 1.0, is_first);
    if other != NONE {
        size = min(size, members[other].size);
        strain -= motion_at(members[other].potential, joint_rows[joint].second_arm);
    }
    let residual = residual_of(weldment, iteration.index);
    let last = unpacked(joints[joint].axial[2]);
    // It goes on from the last step if what is borne has hardly changed.
    var growth = select(0.0, residual / last.y, abs(residual - last.x) < 0.05 * last.x);
    if iteration.index != 0u {
        growth = residual / residual_of(weldment, iteration.index - 1u);
    }
    // That of a square face as wide as the smaller body.
    let stiffness = size / weldments[weldment].size * vec2(1.0, size * size / 3.0);
    let unit = unit_of(weldment, FORCE_UNIT);
    let direction = mat2x3(strain[0] * stiffness.x, strain[1] * stiffness.y) + direction_of(joint) * (growth * growth / unit);
    add_to(weldment, WORKS + iteration.index, dot(direction[0], direction[0]) / stiffness.x + dot(direction[1], direction[1]) / stiffness.y);
    set_load(joint, load, direction * unit);
}

@if(LAST) fn take_weld(index: u32, joint: u32, is_first: bool, other: u32, stride: f32) {
    let weldment = members[index].weldment;
    let rotation = weldments[weldment].after.rotation;
    var load = rotated(rotation, load_of(joint, stride));
    var direction = mat2x3<f32>();
    var last = vec3(0.0);
    if !is_sound_impulse(load[0]) || !is_sound_impulse(load[1]) {
        load = mat2x3<f32>();
    } else if stride != 0.0 {
        direction = rotated(rotation, direction_of(joint));
        let is_far = has(atomicLoad(&weldments[weldment].traits), BRITTLE) && sum_of(weldment, RESIDUALS + iteration.index) > 16.0 * sum_of(weldment, TOLERANCE);
        last = vec3(residual_of(weldment, iteration.index), residual_of(weldment, iteration.index - 1u), f32(is_far));
    }
    set_load(joint, load, direction);
    joints[joint].axial[2] = packed(last);
    var loads = vec2(magnitude(load[0]), magnitude(load[1]));
    joints[joint].tension = loads.x;
    if !has(joint_rows[joint].traits, JOINT_BREAKABLE) {
        return;
    }
    let is_torn = has(members[index].flags | members[select(other, index, other == NONE)].flags, TORN);
    if is_torn || any(loads > joints[joint].strengths) {
        loads.x = select(loads.x, max(loads.x, joints[joint].strengths.x), is_torn);
        joints[joint].is_broken = 1u;
        joint_rows[joint].first = NONE;
        breaks[atomicAdd(&counters.breaks, 1u)] = vec4(joint, joints[joint].generation, bitcast<vec2<u32>>(loads));
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.welded.count {
        return;
    }
    let stride = stride_before(members[index].weldment, iteration.index);
    @if(!LAST) if stride == 0.0 && !goes_on(members[index].weldment, iteration.index) {
        return;
    }
    @if(LAST) take_pace(parameters.substeps);
    let slot = members[index].slot;
    for (var next = placements[slot].joints; next != 0u; ) {
        let edge = joint_lists[next - 1u];
        if edge.x == slot || placements[edge.x].joints == 0u {
            let traits = joint_rows[next - 1u].traits;
            if has(traits, JOINT_WELDED) {
                take_weld(index, next - 1u, edge.x == slot, link_in(traits) - 1u, stride);
            }
        }
        next = select(edge.w, edge.z, edge.x == slot);
    }
}
