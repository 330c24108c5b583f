// For each joint that takes part: counts it for its set of bodies, lists each set once, and notes its bodies' joints.

import package::articulations::sets::{count_joint, offer_grounding, set_of};
import package::buffers::atomics::counters;
import package::buffers::read::{joint_lists, placements};
import package::buffers::write::{articulations, joint_rows};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::joints::joint::takes_part;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let slots = joint_lists[index].xy;
    let is_dynamic = vec2(placements[slots.x].joints, placements[slots.y].joints) != vec2(0u);
    joint_rows[index].joint_counts = min(placements[slots.x].joint_count, 0xffffu) | (min(placements[slots.y].joint_count, 0xffffu) << 16u);
    let root = set_of(select(slots.y, slots.x, is_dynamic.x));
    if !all(is_dynamic) {
        offer_grounding(root, index);
    }
    if count_joint(root) {
        articulations[atomicAdd(&counters.joint_sets, 1u)].root = root;
    }
}
