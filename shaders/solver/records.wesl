// The records of the solver. They last for one step, but for the history.

import package::common::records::Packed;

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
    // What is left of each velocity after a substep's damping.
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

// A body in the constraint graph. Most gathers read only the first half.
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
    // Not zero while contacts meet its link's mobility, and not its own mass.
    has_mobility: u32,
    // How many times its own inertia the body has now, and is to have in the coming substep.
    brace: f32,
    next_brace: f32,
    // How many of its edges are to supports, and how many have been written.
    supports: u32,
    filled: u32,
    // Where it was last listed as struck. That holds only if the list has it there.
    struck_rank: u32,
    // As `packed_hub` gives it.
    hub: u32,
    lists: BodyLists,
}

// Entry n of four lists of sorted indices. It rides in the nth body's record, as a gather has no binding to spare.
struct BodyLists {
    hubs: u32,
    // Filled only in a step that has sleepers.
    awake: u32,
    // Those whose brace may change in the coming substep.
    squeezed: u32,
    // Those that the last impact round has struck.
    struck: u32,
}

struct AtomicAdjacency {
    start: u32,
    degree: atomic<u32>,
    gathered: atomic<u32>,
    kicks: atomic<u32>,
    link: u32,
    has_mobility: u32,
    brace: f32,
    next_brace: f32,
    supports: atomic<u32>,
    filled: atomic<u32>,
    struck_rank: u32,
    hub: u32,
    lists: BodyLists,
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
