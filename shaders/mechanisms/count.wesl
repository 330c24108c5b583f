// For each joint that takes part: counts it for its set of bodies, and lists each set once.

import package::buffers::atomics::counters;
import package::buffers::read::{joint_links, placements};
import package::buffers::write::mechanisms;
import package::common::maths::item;
import package::constants::WORKGROUP;
import package::dialects::portable::Thread;
import package::joints::joint::takes_part;
import package::mechanisms::sets::{count_joint, offer_grounding, set_of};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let slots = joint_links[index].xy;
    let is_dynamic = vec2(placements[slots.x].joints, placements[slots.y].joints) != vec2(0u);
    let root = set_of(select(slots.y, slots.x, is_dynamic.x));
    if !all(is_dynamic) {
        offer_grounding(root, index);
    }
    if count_joint(root) {
        mechanisms[atomicAdd(&counters.joint_sets, 1u)].root = root;
    }
}
