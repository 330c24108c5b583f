// The records by which islands get their effort.

import package::common::records::Dispatch;

// By slot, and cleared for each step. An *island* is here the bodies that are joined, or may meet in the step.
struct EffortIsland {
    // As `common/sets.wesl` says.
    up: atomic<u32>,
    // For a fast body: the fast ones that it is near.
    company: atomic<u32>,
    // The most that is asked for. Until the root has them, a body has those for the machines and the blows that it meets.
    level: atomic<u32>,
    substeps: atomic<u32>,
    // For a root: the bits of the greatest drive, and the bodies. Counting stops soon after `COUNTED_BODIES`.
    drive: atomic<u32>,
    bodies: atomic<u32>,
}

// What has a substep beyond the least. Each list has those with the most substeps first.
struct ExtraSubstep {
    balls: Dispatch,
    manifolds: Dispatch,
    bodies: Dispatch,
}
