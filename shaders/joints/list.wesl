// For each joint that takes part: adds it to its dynamic bodies' lists of joints, and puts those in one set.

import package::articulations::sets::{join_parts, join_sets, mark_welded};
import package::buffers::atomics::placements;
import package::buffers::read::{bodies, joints, parameters, plan, proxies, states};
import package::buffers::write::{joint_lists, joint_rows};
import package::common::maths::{between, has, packed, unpacked};
import package::common::periods::periods;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, JOINT_CLOSED, JOINT_DRIVEN, JOINT_FIXED, LOCKED, NONE, WORKGROUP};
import package::effort::pace::{effort_of_slots, pace, take_pace};
import package::joints::frame::frame_of;
import package::tuning::WELD_PLAY;

fn add_to(slot: u32, index: u32, is_dynamic: bool) -> u32 {
    if is_dynamic {
        atomicAdd(&placements[slot].joint_count, 1u);
        return atomicExchange(&placements[slot].joints, index + 1u);
    }
    return 0u;
}

// Makes a fixed joint a weld, if it is closed.
fn weld(index: u32, is_dynamic: vec2<bool>) {
    let slots = joints[index].slots;
    let centres = between(states[slots.x], states[slots.y]);
    let frame = frame_of(joints[index], states[slots.x].rotation, states[slots.y].rotation, centres);
    let sizes = select(vec2(1e30), vec2(bodies[slots.x].size, bodies[slots.y].size), is_dynamic);
    if length(frame.apart) > 2.0 * WELD_PLAY * min(sizes.x, sizes.y) || length(frame.twisted) > WELD_PLAY {
        return;
    }
    joint_rows[index].traits |= JOINT_CLOSED;
    joint_rows[index].first_arm = frame.arms[0];
    joint_rows[index].second_arm = centres + frame.arms[0];
    mark_welded(select(slots.y, slots.x, is_dynamic.x));
    if all(is_dynamic) {
        mark_welded(slots.y);
        join_parts(slots);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.joints || plan.halted != 0u {
        return;
    }
    joint_rows[index].first = NONE;
    let joint = joints[index];
    let sorted_indices = vec2(placements[joint.slots.x].sorted_index, placements[joint.slots.y].sorted_index);
    if joint.kind == 0u || joint.is_broken != 0u || any(sorted_indices == vec2(NONE)) {
        return;
    }
    let is_dynamic = vec2(has(proxies[sorted_indices.x].aabb.flags, DYNAMIC), has(proxies[sorted_indices.y].aabb.flags, DYNAMIC));
    if !any(is_dynamic) {
        return;
    }
    if all(is_dynamic) {
        join_sets(joint.slots);
    }
    take_pace(effort_of_slots(joint.slots));
    let h = pace.substep;
    joint_lists[index] = vec4(joint.slots, add_to(joint.slots.x, index, is_dynamic.x), add_to(joint.slots.y, index, is_dynamic.y));
    joint_rows[index].first = sorted_indices.x;
    joint_rows[index].second = sorted_indices.y;
    joint_rows[index].first_leverage = joint.tension * h * length(joint.first_anchor);
    joint_rows[index].second_leverage = joint.tension * h * length(joint.second_anchor);
    let flags = vec2(bodies[joint.slots.x].flags, bodies[joint.slots.y].flags);
    let held = select(flags, vec2(NONE), (flags & vec2(DYNAMIC)) == vec2(0u));
    joint_rows[index].locks = ((flags.x | flags.y) & (7u * LOCKED)) | ((held.x & held.y & (7u * LOCKED)) >> 3u);
    joint_rows[index].kind = joint.kind;
    joint_rows[index].traits = joint.traits;
    joint_rows[index].linear = joint.force * h;
    joint_rows[index].angular = joint.torque * h;
    // A body that is locked cannot turn with the others. Across periodic sides, they would have no one place.
    if joint.kind == JOINT_FIXED && !has(flags.x | flags.y, 7u * LOCKED) && all(periods() == vec3(0.0)) {
        weld(index, is_dynamic);
    }
    for (var bits = joint.traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        joint_rows[index].drive_rows[firstTrailingBit(bits)].impulses = packed(unpacked(joints[index].axial[firstTrailingBit(bits)]) * h);
    }
}
