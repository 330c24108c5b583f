// Bodies that a joint holds, or that are welded together, do not collide with each other.

import package::buffers::read::{joint_lists, parameters, placements};
import package::weldments::welds::welds_of;

// `slot` should be a dynamic body: the ground may have thousands of joints.
fn are_joined(slot: u32, other: u32) -> bool {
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
