// For each joint that takes part: marks it and its bodies if it is in a tree, and otherwise counts it for its bodies,
// as a support.

import package::buffers::atomics::{counters, ranges};
import package::buffers::read::{joint_links, nodes, placements};
import package::buffers::write::{entries, joint_rows};
import package::common::threads::{Thread, item};
import package::constants::{HAS_JOINTS, IN_MECHANISM, LIGHT, WORKGROUP};
import package::joints::joint::{takes_part, tree_traits};

// Whether the body hangs from this joint. Every thread that marks one body writes the same.
fn mark(slot: u32, index: u32) -> bool {
    let placement = placements[slot];
    if placement.joints == 0u {
        return false;
    }
    let flags = entries[placement.place].bounds.flags | HAS_JOINTS;
    entries[placement.place].bounds.flags = select((flags & ~LIGHT) | IN_MECHANISM, flags, placement.node == 0u);
    if placement.node == 0u {
        return false;
    }
    ranges[placement.place].node = placement.node;
    return nodes[placement.node - 1u].joint == index;
}

fn count_for(slot: u32) {
    if placements[slot].joints != 0u {
        atomicAdd(&ranges[placements[slot].place].degree, 1u);
        atomicAdd(&ranges[placements[slot].place].supports, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let slots = joint_links[index].xy;
    let hangs = vec2(mark(slots.x, index), mark(slots.y, index));
    if any(hangs) {
        let node = placements[select(slots.y, slots.x, hangs.x)].node - 1u;
        joint_rows[index].traits |= tree_traits(hangs.x, node);
        return;
    }
    count_for(slots.x);
    count_for(slots.y);
    if atomicLoad(&counters.has_swept_joints) == 0u {
        atomicStore(&counters.has_swept_joints, 1u);
    }
}
