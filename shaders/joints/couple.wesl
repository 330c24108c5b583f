// For each hinge or slider in an articulation, after `prepare.wesl`: what its coupling asks in this substep. It asks nothing while
// a leader is broken.

import package::buffers::read::{joint_rows, joints};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::effort::pace::{effort_of_slots, pace, take_substep};
import package::joints::coupling::{Gear, coordinate_of, set_gear};
import package::joints::joint::{is_axial, is_in_substeps, is_iterative};
import package::tuning::{ARTICULATION_RECOVERY, MOST_LEADERS};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !is_in_substeps(index) || !is_axial(joint_rows[index].kind) || is_iterative(joint_rows[index].traits) {
        return;
    }
    if !take_substep(effort_of_slots(joints[index].slots)) {
        return;
    }
    // The leaders' slots, as numbers, and their ratios.
    let kept = joints[index].drives[2];
    var gear = Gear(vec4<u32>(vec4(kept.limits, kept.motor)), vec4(kept.spring, kept.goal, kept.cap), 0.0);
    gear.leaders = select(gear.leaders, vec4(index), gear.ratios == vec4(0.0));
    var error = coordinate_of(index) - joints[index].offset;
    var is_whole = true;
    for (var number = 0u; number < MOST_LEADERS; number++) {
        let leader = gear.leaders[number];
        error -= gear.ratios[number] * coordinate_of(leader);
        is_whole = is_whole && joint_rows[leader].first != NONE && !is_iterative(joint_rows[leader].traits);
    }
    set_gear(index, Gear(gear.leaders, gear.ratios * f32(is_whole), -error * ARTICULATION_RECOVERY / pace.substep));
}
