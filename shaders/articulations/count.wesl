// For each joint that takes part: counts it for its set of bodies, lists each set once, and notes its bodies' joints and
// welds. With `PARTS` it counts and lists the parts that have no welds.

import package::articulations::sets::{
    OF_PARTS, TAKEN, count_joint, is_cut, is_marked_welded, lowest_with, offer_grounding, set_of,
};
import package::buffers::atomics::counters;
import package::buffers::read::joint_lists;
import package::buffers::write::{articulations, joint_rows, placements};
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{JOINT_CLOSED, WORKGROUP};
import package::joints::joint::takes_part;
import package::weldments::welds::welds_of;

// Only the thread of its first joint does.
fn note_welds(slot: u32, index: u32) {
    if placements[slot].joints == index + 1u {
        var welds = 0u;
        if is_marked_welded(slot) {
            welds = lowest_with(slot, OF_PARTS) + 1u;
        }
        placements[slot].rank = welds;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let slots = joint_lists[index].xy;
    let is_dynamic = vec2(placements[slots.x].joints, placements[slots.y].joints) != vec2(0u);
    let own = select(slots.y, slots.x, is_dynamic.x);
    @if(PARTS) {
        if placements[own].link != 0u || welds_of(own) != 0u || is_cut(slots) {
            return;
        }
    } @else {
        joint_rows[index].joint_counts = min(placements[slots.x].joint_count, 0xffffu) | (min(placements[slots.y].joint_count, 0xffffu) << 16u);
        note_welds(slots.x, index);
        note_welds(slots.y, index);
        if !all(is_dynamic) && has(joint_rows[index].traits, JOINT_CLOSED) {
            offer_grounding(lowest_with(own, OF_PARTS), OF_PARTS, index);
        }
    }
    let root = set_of(own);
    if !all(is_dynamic) {
        offer_grounding(root, TAKEN, index);
    }
    if count_joint(root) {
        let listed = atomicAdd(&counters.joint_sets, 1u);
        articulations[listed].root = root;
        articulations[listed].kind = TAKEN;
    }
}
