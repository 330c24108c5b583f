// Bodies that a joint holds do not collide with each other.

import package::buffers::read::{joint_lists, parameters, placements};

// `slot` should be a dynamic body: the ground may have thousands of joints.
fn are_joined(slot: u32, other: u32) -> bool {
    if parameters.joints != 0u {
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
