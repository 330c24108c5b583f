// Bodies that a joint holds, that are welded together, or that exclude each other, do not collide with each other.

import package::buffers::read::{joint_lists, parameters, placements};
import package::weldments::welds::welds_of;

fn excludes(slot: u32, member: u32) -> bool {
    return (joint_lists[parameters.exclusions + 2u * slot + 1u][member / 32u] & (1u << (member % 32u))) != 0u;
}

// `slot` should be a dynamic body: the ground may have thousands of joints.
fn are_joined(slot: u32, other: u32) -> bool {
    if parameters.exclusions != 0u {
        // Each one's assembly, and its number in that.
        let one = joint_lists[parameters.exclusions + 2u * slot].xy;
        let two = joint_lists[parameters.exclusions + 2u * other].xy;
        if one.x != 0u && one.x == two.x && (excludes(slot, two.y) || excludes(other, one.y)) {
            return true;
        }
    }
    if parameters.joints != 0u {
        if welds_of(slot) != 0u && welds_of(slot) == welds_of(other) {
            return true;
        }
        for (var next = placements[slot].joints; next != 0u; ) {
            let edge = joint_lists[next - 1u];
            if any(edge.xy == vec2(other)) {
                return true;
            }
            next = select(edge.w, edge.z, edge.x == slot);
        }
    }
    return false;
}
