// For each joint that takes part: marks it and its bodies if it is in a tree, and if it is iterative counts it for
// its bodies, as a support.

import package::articulations::sets::call_for_joint_passes;
import package::buffers::atomics::adjacencies;
import package::buffers::read::{joint_lists, links, placements};
import package::buffers::write::{joint_rows, proxies};
import package::common::threads::{Thread, item};
import package::constants::{HAS_JOINTS, IN_ARTICULATION, ITERATIVE_PASSES, MAKES_BALL_CONTACTS, WORKGROUP};
import package::joints::joint::{is_iterative, takes_part, tree_traits};

// Whether the body hangs from this joint. Only the thread of its first joint marks it.
fn mark(slot: u32, index: u32) -> bool {
    let placement = placements[slot];
    if placement.joints == index + 1u {
        let flags = proxies[placement.sorted_index].aabb.flags | HAS_JOINTS;
        proxies[placement.sorted_index].aabb.flags = select((flags & ~MAKES_BALL_CONTACTS) | IN_ARTICULATION, flags, placement.link == 0u);
        adjacencies[placement.sorted_index].link = placement.link;
    }
    return placement.joints != 0u && placement.link != 0u && links[placement.link - 1u].joint == index;
}

fn count_for(slot: u32) {
    if placements[slot].joints != 0u {
        atomicAdd(&adjacencies[placements[slot].sorted_index].degree, 1u);
        atomicAdd(&adjacencies[placements[slot].sorted_index].supports, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let slots = joint_lists[index].xy;
    let hangs = vec2(mark(slots.x, index), mark(slots.y, index));
    if any(hangs) {
        let link = placements[select(slots.y, slots.x, hangs.x)].link - 1u;
        joint_rows[index].traits |= tree_traits(hangs.x, link);
        return;
    }
    if !is_iterative(joint_rows[index].traits) {
        return;
    }
    count_for(slots.x);
    count_for(slots.y);
    call_for_joint_passes(ITERATIVE_PASSES);
}
