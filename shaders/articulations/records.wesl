// The records of articulations, which only the GPU knows. They last for one step.

import package::articulations::squares::Square;
import package::common::spatial::KeptBlocks;

struct Articulation {
    // Its run of links, each after the one that it hangs from. It has none if the iterations take all its joints.
    start: u32,
    count: u32,
    // The lowest slot of its bodies.
    root: u32,
    // Whether it is a set or a part, as `sets.wesl` has them.
    kind: u32,
    // How many of those have edges.
    touched: u32,
    // Not zero if a joint of its tree has a drive; if its factors are not those of its joints' modes; if an impact
    // round has struck it.
    is_driven: u32,
    is_stale: u32,
    is_struck: u32,
    // For a linkage: how many links follow its run, one for each joint that closes a loop; and its first coupling.
    loops: u32,
    couplings: u32,
    // Not zero if any of its bodies' joints are iterative.
    has_iterative_joints: u32,
}

// A body of an articulation, and the joint that it hangs from. Vectors are in world axes.
struct Link {
    // What the joint must add to the free velocities in the directions that are not free, and the impulse that this
    // takes.
    offset: mat2x3<f32>,
    offset_impulse: mat2x3<f32>,
    // The impulse that it would take through the joint if its carrier's velocity did not change, about that body.
    passed: mat2x3<f32>,
    // What it gains, beyond its free velocities.
    change: mat2x3<f32>,
    // With `LINK_PIVOTS`, the spin that it would gain if its carrier's velocity did not change. For a member of a weldment,
    // its turn in the last substep.
    spin: vec3<f32>,
    // A bit for each direction that is free, and `LINK_LOOSE` and those that follow it.
    free: u32,
    // The joint's coordinates' rates, by the free velocities.
    rates: vec3<f32>,
    // `NONE` for a body that hangs from nothing.
    joint: u32,
    // The body's, with its moments about the principal axes.
    rotation: vec4<f32>,
    moments: vec3<f32>,
    mass: f32,
    // To the joint's anchor: from the link's centre of mass, and from its carrier's.
    arms: mat2x3<f32>,
    // These two are as in `JointRows`.
    axis: vec3<f32>,
    flags: u32,
    side: vec3<f32>,
    slot: u32,
    lineage: Lineage,
    // In a linkage: the earlier links that it is coupled to, in rising order, and then `NONE`.
    earlier: vec4<u32>,
}

// A link of a linkage.
struct Coupling {
    // Its rows of the matrix, and then of the factor: against itself, and against each of its `earlier`.
    blocks: array<Square, 5>,
    // What its body gains, and the last correction to that.
    change: mat2x3<f32>,
    correction: mat2x3<f32>,
    // In its joint's axes, where the impulse is `pushes - drags * gained`.
    pushes: mat2x3<f32>,
    drags: mat2x3<f32>,
    gained: mat2x3<f32>,
    impulse: mat2x3<f32>,
}

// Where a link lies in its tree.
struct Lineage {
    sorted_index: u32,
    // The link that it hangs from, or `NONE` for the ground or for nothing. For a member of a weldment, its index as that.
    carrier: u32,
    // The links that hang from it. One that closes a loop has the link of its body here.
    children: vec2<u32>,
}

// How a link's body answers an impulse about its centre of mass.
struct Mobility {
    // That of the whole articulation, felt there.
    whole: KeptBlocks,
    // What it shows to lasting contacts, and to impacts.
    lasting: KeptBlocks,
    impact: KeptBlocks,
    drives: Drives,
}

// What drives a link's articulation.
struct Drives {
    // The greatest force of its motors, N.
    thrust: f32,
    // One more than its first link; zero for a weldment.
    root: u32,
    // Not zero if it has neither motors nor springs.
    is_slack: u32,
}

// A free direction of a joint, once those before it have been eliminated.
struct Freedom {
    // The momentum of a unit motion along it.
    linear: vec3<f32>,
    // The inverse of its inertia and drag.
    ease: f32,
    angular: vec3<f32>,
    // What its drive gives if its rate does not change.
    push: f32,
}

struct Factor {
    // Of all that hangs from the joint, as felt through it, about its anchor. With `LINK_PIVOTS` it is packed as
    // `pivot_of` reads it.
    inertia: KeptBlocks,
    freedoms: array<Freedom, 6>,
    // The change of each one's rate, if the carrier's velocity did not change.
    gains: array<f32, 6>,
}
