// The sets of dynamic bodies that joints connect. Each slot has two records for this, after those of sleep's islands.

import package::buffers::atomics::{counters, islands};
import package::buffers::read::parameters;
import package::common::sets::{root_of, unite};
import package::tuning::ARTICULATION_JOINTS;

fn join_sets(slots: vec2<u32>) {
    unite(slots + parameters.slots);
}

// The lowest slot in a body's set.
fn set_of(slot: u32) -> u32 {
    return root_of(slot + parameters.slots) - parameters.slots;
}

// Counting stops soon after `ARTICULATION_JOINTS`.
fn joints_in(root: u32) -> u32 {
    return atomicLoad(&islands[parameters.slots + root].flags);
}

// True for the first that is counted.
fn count_joint(root: u32) -> bool {
    return joints_in(root) <= ARTICULATION_JOINTS && atomicAdd(&islands[parameters.slots + root].flags, 1u) == 0u;
}

// The set's lowest joint to a body that cannot move, or `NONE`.
fn grounding_of(root: u32) -> u32 {
    return ~atomicLoad(&islands[2u * parameters.slots + root].flags);
}

fn offer_grounding(root: u32, joint: u32) {
    if joint < grounding_of(root) {
        atomicMax(&islands[2u * parameters.slots + root].flags, ~joint);
    }
}

fn call_for_joint_passes(passes: u32) {
    if (passes & ~atomicLoad(&counters.joint_passes)) != 0u {
        atomicOr(&counters.joint_passes, passes);
    }
}
