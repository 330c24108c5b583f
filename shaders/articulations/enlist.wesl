// For each joint that takes part: marks it and its bodies if it is in a tree, and if it is iterative counts it for
// its bodies, as a support.

import package::articulations::sets::{call_for_joint_passes, holding_weld};
import package::buffers::atomics::{adjacencies, counters};
import package::buffers::read::{joint_lists, links, parameters, placements};
import package::buffers::write::{joint_rows, proxies};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{
    HAS_JOINTS, IN_ARTICULATION, IN_WELDMENT, ITERATIVE_PASSES, JOINT_CLOSED, JOINT_FIXED, JOINT_LINK_SHIFT, JOINT_WELDED,
    MAKES_BALL_CONTACTS, PART_PASSES, STATIC, WORKGROUP,
};
import package::joints::joint::{is_iterative, takes_part, tree_traits};
import package::weldments::welds::{is_member, welds_of};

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

// A weld to something that may move otherwise than the weldment's holder is iterative.
fn is_within_weldment(index: u32) -> bool {
    let slots = joint_lists[index].xy;
    let ends = select(slots.yx, slots, placements[slots.x].joints != 0u);
    if !is_member(ends.x) || joint_rows[index].kind != JOINT_FIXED {
        return false;
    }
    if placements[ends.y].joints != 0u || !has(joint_rows[index].traits, JOINT_CLOSED) {
        return welds_of(ends.x) == welds_of(ends.y);
    }
    let holding = joint_lists[holding_weld(welds_of(ends.x) - IN_WELDMENT - 1u)].xy;
    let holder = select(holding.x, holding.y, placements[holding.x].joints != 0u);
    return ends.y == holder || has(proxies[placements[ends.y].sorted_index].aabb.flags & proxies[placements[holder].sorted_index].aabb.flags, STATIC);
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
    if is_within_weldment(index) {
        var traits = JOINT_WELDED;
        if placements[slots.x].link != 0u && placements[slots.y].link != 0u {
            traits |= (links[placements[slots.y].link - 1u].lineage.carrier + 1u) << JOINT_LINK_SHIFT;
        }
        joint_rows[index].traits |= traits;
    }
    // A step that lacks the passes for parts is run again, and they may leave nothing to the iterations.
    if !is_iterative(joint_rows[index].traits) || has(atomicLoad(&counters.joint_passes) & ~parameters.joint_passes, PART_PASSES) {
        return;
    }
    count_for(slots.x);
    count_for(slots.y);
    call_for_joint_passes(ITERATIVE_PASSES);
}
