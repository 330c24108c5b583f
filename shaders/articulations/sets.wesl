// The sets of dynamic bodies that joints connect, or with `PARTS` the parts of those that are no articulations. Bodies that
// are welded together are a part. Of the others, a part has those that are joined and lie in one run of `PART_SLOTS` slots.
//
// After those of sleep's islands, each slot has two records for its set and two for its part. The first has the parent and
// counts the joints. The second has the grounding, and for welded bodies their weldment.

import package::buffers::atomics::{counters, islands};
import package::buffers::read::{parameters, placements};
import package::common::sets::{root_of, unite};
import package::tuning::{ARTICULATION_JOINTS, PART_SLOTS};
import package::weldments::welds::welds_of;

const OF_SETS = 1u;
const OF_PARTS = 3u;
@if(PARTS) const TAKEN = OF_PARTS;
@else const TAKEN = OF_SETS;

fn join_sets(slots: vec2<u32>) {
    unite(slots + OF_SETS * parameters.slots);
}

fn join_parts(slots: vec2<u32>) {
    unite(slots + OF_PARTS * parameters.slots);
}

fn lowest_with(slot: u32, kind: u32) -> u32 {
    return root_of(slot + kind * parameters.slots) - kind * parameters.slots;
}

// The lowest slot in a body's set.
fn set_of(slot: u32) -> u32 {
    return lowest_with(slot, TAKEN);
}

// Whether both bodies are dynamic, and of one part that has no welds.
fn is_within_part(slots: vec2<u32>) -> bool {
    let are_dynamic = placements[slots.x].joints != 0u && placements[slots.y].joints != 0u;
    return are_dynamic && slots.x / PART_SLOTS == slots.y / PART_SLOTS && welds_of(slots.x) + welds_of(slots.y) == 0u;
}

// Whether a joint between two dynamic bodies is left to the iterations, as it joins two of those that are taken.
fn is_cut(slots: vec2<u32>) -> bool {
    return TAKEN == OF_PARTS && placements[slots.x].joints != 0u && placements[slots.y].joints != 0u && !is_within_part(slots);
}

// Counting stops soon after `ARTICULATION_JOINTS`.
fn joints_in(root: u32) -> u32 {
    return atomicLoad(&islands[TAKEN * parameters.slots + root].flags);
}

// True for the first that is counted.
fn count_joint(root: u32) -> bool {
    return joints_in(root) <= ARTICULATION_JOINTS && atomicAdd(&islands[TAKEN * parameters.slots + root].flags, 1u) == 0u;
}

// The lowest joint to a body that cannot move, or `NONE`.
fn grounding_in(root: u32, kind: u32) -> u32 {
    return ~atomicLoad(&islands[(kind + 1u) * parameters.slots + root].flags);
}

fn offer_grounding(root: u32, kind: u32, joint: u32) {
    if joint < grounding_in(root, kind) {
        atomicMax(&islands[(kind + 1u) * parameters.slots + root].flags, ~joint);
    }
}

fn holding_weld(root: u32) -> u32 {
    return grounding_in(root, OF_PARTS);
}

// The joints of a welded part are not counted, so that word marks its bodies.
fn mark_welded(slot: u32) {
    atomicStore(&islands[OF_PARTS * parameters.slots + slot].flags, 1u);
}

fn is_marked_welded(slot: u32) -> bool {
    return atomicLoad(&islands[OF_PARTS * parameters.slots + slot].flags) != 0u;
}

fn set_weldment(root: u32, weldment: u32) {
    atomicStore(&islands[(OF_PARTS + 1u) * parameters.slots + root].up, weldment);
}

fn weldment_at(root: u32) -> u32 {
    return atomicLoad(&islands[(OF_PARTS + 1u) * parameters.slots + root].up);
}

fn call_for_joint_passes(passes: u32) {
    if (passes & ~atomicLoad(&counters.joint_passes)) != 0u {
        atomicOr(&counters.joint_passes, passes);
    }
}
