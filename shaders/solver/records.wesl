// The records of the solver. They last for one step, but for the history.

import package::common::records::{Dispatch, Packed};

// What differs between the iterations of a step, or between its impact rounds.
struct Iteration {
    weight: f32,
    // From 0 in each substep.
    in_substep: u32,
    // From 0 in each step.
    index: u32,
    padding: u32,
}

struct Velocity {
    linear: vec3<f32>,
    // The inverse of the part of the mass that a contact meets, unless that is with a support.
    split_inverse_mass: f32,
    angular: vec3<f32>,
    // The least half-size.
    size: f32,
}

// The inverse inertia is in world axes.
struct Mass {
    diagonal: vec3<f32>,
    inverse_mass: f32,
    // yz, zx, xy.
    products: vec3<f32>,
    // A support or a joint meets one part of the mass in this many.
    contacts: f32,
}

// What an iteration reads of a body, in one cache line.
struct SolverBody {
    velocity: Velocity,
    mass: Mass,
}

struct Motion {
    // The velocity that this substep would end with if no lasting contact pushed.
    free_linear: vec3<f32>,
    gravity_scale: f32,
    free_angular: vec3<f32>,
    material: u32,
    progress: Progress,
}

// How far a body has come in this step.
struct Progress {
    translation: vec3<f32>,
    // What is left of each velocity after a substep's damping. Negative where the others are rates, for `progress_of`.
    linear_decay: f32,
    turn: vec3<f32>,
    angular_decay: f32,
}

struct BallImpulse {
    // On the first body, in world axes.
    impulse: vec3<f32>,
    // What the gap asks of the normal's rate in this substep.
    bias: f32,
}

// A body in the constraint graph. Most gathers read only the first third.
struct Adjacency {
    // Its run in the list of edges. The degree is `NONE` for a body that cannot move in this step.
    start: u32,
    degree: u32,
    // How many of its first edges the iterations' gathers sum.
    gathered: u32,
    // The impacts or corrections that wait for its next gather.
    kicks: u32,
    // One more than its link; zero if it is part of no articulation.
    link: u32,
    // `HAS_MOBILITY` and those that follow it, and above them what `impacts/threshold.wesl` says.
    flags: u32,
    // Zero for a body that cannot move in this collision step.
    effort: u32,
    // It is not squeezed by an impulse below this.
    least_squeeze: f32,
    // How many of its edges are to supports, and how many have been written.
    supports: u32,
    filled: u32,
    // Where it was last listed as struck. That holds only if the list has it there.
    struck_rank: u32,
    // As `packed_hub` gives it.
    hub: u32,
    slot: u32,
    bearing: Bearing,
    strain: Strain,
    lists: BodyLists,
}

// What a body's contacts give it in its last substep.
struct Bearing {
    // As `packed_halves` gives them: the greatest impulse, and the size of their sum. A hub has only the second.
    impulses: u32,
    // Likewise: the sum of their sizes along gravity, and if all are upright, how far from its centre they pass through it.
    stack: u32,
}

// As `src/cpu/effort/overlap.rs` says.
struct Strain {
    depth: f32,
    explained: f32,
    lasting: f32,
    foreseen: f32,
}

// The bits of floats that are not negative order as those do.
struct AtomicStrain {
    depth: atomic<u32>,
    explained: atomic<u32>,
    lasting: atomic<u32>,
    foreseen: atomic<u32>,
}

// Entry n of five lists of sorted indices. It rides in the nth body's record, as a gather has no binding to spare.
struct BodyLists {
    hubs: u32,
    // Filled only in a step that has sleepers.
    awake: u32,
    // As `effort/extra.wesl` says.
    extra: u32,
    // Those of the clusters: that are squeezed in the coming substep, or share their impacts in this round.
    clustered: u32,
    // Those that the last impact round has struck.
    struck: u32,
}

struct AtomicAdjacency {
    start: u32,
    degree: atomic<u32>,
    gathered: atomic<u32>,
    kicks: atomic<u32>,
    link: u32,
    flags: u32,
    effort: u32,
    least_squeeze: f32,
    supports: atomic<u32>,
    filled: atomic<u32>,
    struck_rank: u32,
    hub: u32,
    slot: u32,
    bearing: Bearing,
    strain: AtomicStrain,
    lists: BodyLists,
}

// What a substep's rescaling runs over. All are empty if no body is squeezed.
struct Squeeze {
    bodies: Dispatch,
    gathered: Dispatch,
    articulations: Dispatch,
}

// By slot, for a body that is squeezed, or shares its impacts.
struct Cluster {
    // As `common/sets.wesl` says.
    up: atomic<u32>,
    root: u32,
    // A root's sets the scale of its cluster's sums, J.
    unit: f32,
    // A squeezed body's own terms of those.
    work: f32,
    growth: f32,
    give: f32,
    // For a root: the sums, each as an integer of two words.
    sums: array<atomic<u32>, 10>,
}

// Linear and angular impulses as integers of two digits, and the greatest part of any one.
struct HubSums {
    coarse: array<vec3<i32>, 2>,
    fine: array<vec3<i32>, 2>,
    most: vec2<f32>,
}

struct HubPart {
    sums: HubSums,
    // Its hub's.
    sorted_index: u32,
}

// What a contact carried. Only `history_format.wesl` looks inside its words.
struct HistoryRecord {
    words: array<u32, 2>,
    // A force, or in a second record a torque.
    load: Packed,
}
