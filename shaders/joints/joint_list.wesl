// For each joint that takes part: counts it for its bodies, as a support, and adds it to their lists of joints.

import package::buffers::atomics::{placements, ranges};
import package::buffers::read::{entries, joints, parameters, plan};
import package::buffers::write::{joint_links, joint_rows};
import package::common::maths::{has, item};
import package::constants::{DYNAMIC, NONE, WORKGROUP};

fn add_to(slot: u32, index: u32) -> u32 {
    if has(entries[placements[slot].place].flags, DYNAMIC) {
        atomicAdd(&ranges[placements[slot].place].count, 1u);
        atomicAdd(&ranges[placements[slot].place].tally, 1u);
        return atomicExchange(&placements[slot].joints, index + 1u);
    }
    return 0u;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u {
        return;
    }
    joint_rows[index].first = NONE;
    let joint = joints[index];
    let places = vec2(placements[joint.slots.x].place, placements[joint.slots.y].place);
    if joint.kind == 0u || joint.is_broken != 0u || any(places == vec2(NONE)) {
        return;
    }
    if has(entries[places.x].flags | entries[places.y].flags, DYNAMIC) {
        joint_links[index] = vec4(joint.slots, add_to(joint.slots.x, index), add_to(joint.slots.y, index));
        joint_rows[index].first = places.x;
        joint_rows[index].second = places.y;
        joint_rows[index].first_leverage = joint.force.w * parameters.substep * length(joint.first_anchor);
        joint_rows[index].second_leverage = joint.force.w * parameters.substep * length(joint.second_anchor);
        joint_rows[index].coordinate = joint.angle;
        joint_rows[index].linear = joint.force.xyz * parameters.substep;
        joint_rows[index].angular = joint.torque.xyz * parameters.substep;
        joint_rows[index].axial = joint.axial.xyz * parameters.substep;
    }
}
