// The records in the buffers. A test holds every offset against `src/gpu/records.rs`.
//
// Lasting records are indexed by slot. Those of one step are indexed by place: the body's position in grid order.

import package::constants::MOST_SWEEPS;

struct Parameters {
    gravity: vec3<f32>,
    // Zero when contacts are sought for the present instant only.
    time_step: f32,
    substep: f32,
    compliance: f32,
    recovery: f32,
    restitution_threshold: f32,
    substeps: u32,
    slots: u32,
    // The number of buckets in the grid's table, a power of two.
    buckets: u32,
    // Zero if the step has no passes for hubs.
    has_hub_passes: u32,
    ball_capacity: u32,
    pair_capacity: u32,
    manifold_capacity: u32,
    link_capacity: u32,
    history_capacity: u32,
    // No buffer on this device could hold more pairs, so counting stops here.
    pair_limit: u32,
    general_capacity: u32,
    piece_capacity: u32,
    report_capacity: u32,
    // The number of pushes or probes that the job brings.
    items: u32,
    joints: u32,
    // Zero if every sleeper is to be taken as awake.
    may_sleep: u32,
    // Not zero if anything has rolling friction.
    has_rolling: u32,
    has_previous_poses: u32,
    // This, `bonds`, `surfaces` and `node_wrenches` are where those runs of `wrenches` begin.
    rolls: u32,
    // `REST_SPEED` times the root of gravity's strength.
    rest_speed: f32,
    // The speed that gravity gives in a substep, m/s.
    fall: f32,
    // The share of a step's path at which its substeps' impulses act, on average.
    middle: f32,
    // Lasting overlaps below this share of a body's width are not looked for.
    least_overlap: f32,
    // Zero if the step has no passes for the pairs of a box that whirls.
    has_whirl_passes: u32,
    // The buckets from one cell to the next along each axis; the further ones from tile to tile; a tile's sides as shifts.
    cell_strides: vec3<u32>,
    // The heads of the history that the slots in use can have.
    heads: u32,
    tile_jumps: vec3<u32>,
    // The number of them.
    sinks: u32,
    tile_shifts: vec3<u32>,
    // The most bodies that the feed may have let in.
    quota: u32,
    // Zero if the step has no passes for the parts of large hubs.
    has_hub_parts: u32,
    // Zero if every joint is to be swept.
    node_capacity: u32,
    // Zero if the step has no passes for mechanisms.
    has_mechanism_passes: u32,
    // The joints that users' own passes may give targets to; zero if they do not.
    controlled_joints: u32,
    // The periods of space, as a position is kept; zero along an axis that does not repeat.
    period_ticks: vec3<i32>,
    // The outer radius of the largest body that repeats; negative if none does.
    repeating_radius: f32,
    period_offset: vec3<f32>,
    // The widest gap that a liquid bridge spans.
    bridge_reach: f32,
    inverse_periods: vec3<f32>,
    bonds: u32,
    // The lower periodic sides.
    low_ticks: vec3<i32>,
    // The number of them.
    pair_laws: u32,
    low_offset: vec3<f32>,
    // Zero if the step has no passes for swept joints.
    has_swept_passes: u32,
    surfaces: u32,
    node_wrenches: u32,
    // The number of the one that makes an offer.
    feed: u32,
}

// For two named materials. `src/model/pair.rs` has the units.
struct PairLaw {
    // The lower first.
    names: vec2<u32>,
    // These three are negative where they are left to be mixed.
    friction: f32,
    restitution: f32,
    rolling_friction: f32,
    pull_off: f32,
    bridge_pull: f32,
    volume: f32,
    @size(16) rupture: f32,
}

// What differs between the sweeps of a step, or between its impact rounds.
struct Iteration {
    weight: f32,
    // From 0 in each substep.
    sweep: u32,
    // From 0 in each step.
    index: u32,
    padding: u32,
}

// The edits or blasts that one dispatch of a batch of changes takes.
struct Round {
    start: u32,
    end: u32,
    padding: vec2<u32>,
}

// What does not change as a body moves.
struct Body {
    half_extents: vec3<f32>,
    flags: u32,
    // About the principal axes, which are the axes of everything here.
    inverse_inertia: vec3<f32>,
    inverse_mass: f32,
    // The least half-size; `NO_POINT` for a plane or a mesh.
    size: f32,
    outer_radius: f32,
    gravity_scale: f32,
    // Its row in the table of materials.
    material: u32,
    world: u32,
    groups: u32,
    collides_with: u32,
    generation: u32,
    // The first record of a hull's, a mesh's or a compound's data.
    geometry: u32,
    // One more than the first node of its BVH among the sums of walls; zero if it has no map.
    wall_map: u32,
}

// What many bodies have in common, and no hot kernel reads. `src/model/body/material.rs` has the units.
struct Material {
    friction: f32,
    restitution: f32,
    rolling_friction: f32,
    linear_damping: f32,
    angular_damping: f32,
    surface_velocity: Packed,
    // Zero if it has none.
    name: u32,
}

// The position is `ticks * TICK + offset`. Differences of ticks are exact, however a compiler reorders sums.
struct State {
    ticks: vec3<i32>,
    status: u32,
    offset: vec3<f32>,
    // `PLACED` and `STIRRED`, from an edit until the next step.
    marks: u32,
    linear: vec3<f32>,
    // This, the activity and the contacts are as in the model's `Rest`, and the island is as in `RawState`.
    rest_time: f32,
    angular: vec3<f32>,
    island: u32,
    rotation: vec4<f32>,
    activity: u32,
    contacts: u32,
    // As in `RawState`.
    brace: f32,
}

struct Pose {
    position: vec3<f32>,
    status: u32,
    rotation: vec4<f32>,
}

struct Edit {
    body: Body,
    // The operands, in the fields that they are for. An impulse is as `impulse_in` reads it.
    state: State,
    material: Material,
    slot: u32,
    operation: u32,
    // The time in which a target is to be reached, s.
    time: f32,
}

// A force at the point `ticks`, `offset`, another through the centre of mass, and a torque.
struct Push {
    ticks: vec3<i32>,
    slot: u32,
    offset: vec4<f32>,
    levered: vec4<f32>,
    force: vec4<f32>,
    torque: vec4<f32>,
}

// A ray, a cast, a region or a blast, from a point.
struct Probe {
    ticks: vec3<i32>,
    world: u32,
    offset: vec3<f32>,
    groups: u32,
    direction: vec3<f32>,
    // How far from the point it acts.
    reach: f32,
    // These three are of a region's or a cast's shape.
    rotation: vec4<f32>,
    half_extents: vec3<f32>,
    flags: u32,
    // What a cast passes through: a slot, and the bodies with a greater inverse mass.
    ignored: u32,
    inverse_mass: f32,
    // What a blast gives at its centre, m/s.
    speed: f32,
}

// For the host: a contact, a hit, or an overlap with a sensor.
struct Report {
    slots: vec2<u32>,
    generations: vec2<u32>,
    point: vec3<f32>,
    // At which a hit's bodies meet.
    speed: f32,
    normal: vec3<f32>,
    kind: u32,
    // On the first body. A hit's leaves out the impacts.
    impulse: vec3<f32>,
    link: u32,
    // The angular impulses on the two bodies, as `levers.wesl` says.
    first_torque: vec3<f32>,
    // Of a hit: what impacts have given along the normal, and the speed that gravity has added since the bodies met.
    impact_impulse: f32,
    second_torque: vec3<f32>,
    fallen: f32,
}

// What a ray or a cast has met, or a body that a region overlaps.
struct QueryHit {
    // `NONE` for a miss.
    slot: u32,
    generation: u32,
    // The number of the probe.
    probe: u32,
    // Not zero if the driver ended the search early.
    is_cut_short: u32,
    normal: vec3<f32>,
    distance: f32,
    // Where a cast touches, from its start, and the gap at which it stopped.
    point: vec3<f32>,
    gap: f32,
}

// Sums over `SLOTS_IN_A_SUM` slots.
struct Sums {
    momentum: vec3<f32>,
    mass: f32,
    angular_momentum: vec3<f32>,
    kinetic_energy: f32,
    potential_energy: f32,
    awake: u32,
    padding: vec2<u32>,
}

// What lies in both an axis-aligned box and a ball about one centre. `half_space.wesl` packs a plane's.
struct Bounds {
    centre: vec3<f32>,
    radius: f32,
    half: vec3<f32>,
    // The body's flags, and above them what `level_of` reads.
    flags: u32,
}

// A body as the grid has it.
struct Entry {
    bounds: Bounds,
    slot: u32,
    world: u32,
    groups: u32,
    collides_with: u32,
}

// By slot: where the body went in this step.
struct Placement {
    bucket: u32,
    // Among the bodies of that bucket.
    rank: u32,
    // `NONE` if it takes no part.
    place: u32,
    // As `packed_cell` gives it.
    cell: u32,
    // The share of its translation that it may keep.
    share: f32,
    // One more than the index of its first joint; zero if it has none.
    joints: u32,
    joint_count: u32,
    // One more than its node; zero if it is part of no mechanism.
    node: u32,
}

struct AtomicPlacement {
    bucket: u32,
    rank: u32,
    place: u32,
    cell: u32,
    share: f32,
    joints: atomic<u32>,
    joint_count: atomic<u32>,
    node: u32,
}

struct Grid {
    // A bit for each level that holds a body.
    levels: u32,
    // The same: of awake dynamic bodies and sensors; of sleepers; of the bodies that would wake a sleeper.
    moving_levels: u32,
    sleeping_levels: u32,
    restless_levels: u32,
    // And of the bodies that repeat with space.
    repeating_levels: u32,
    // Each level's cells are as wide as its widest body.
    cell_sizes: array<vec4<f32>, 8>,
    // Each level's bodies. Counting stops soon after `FEW_BODIES`.
    counts: array<vec4<u32>, 8>,
}

struct AtomicGrid {
    levels: atomic<u32>,
    moving_levels: atomic<u32>,
    sleeping_levels: atomic<u32>,
    restless_levels: atomic<u32>,
    @size(16) repeating_levels: atomic<u32>,
    cell_sizes: array<atomic<u32>, 32>,
    counts: array<atomic<u32>, 32>,
}

// By slot, and cleared for each step.
struct Island {
    // How many slots below this one its parent is; zero for a root.
    up: atomic<u32>,
    // `WOKEN` to `HELD`, and above them what `is_pile` reads.
    flags: atomic<u32>,
}

struct Counters {
    balls: atomic<u32>,
    box_pairs: atomic<u32>,
    mixed_pairs: atomic<u32>,
    near_manifolds: atomic<u32>,
    distant_manifolds: atomic<u32>,
    links: atomic<u32>,
    hubs: atomic<u32>,
    // Not zero if a body has nearly the links that make a hub.
    near_hub: atomic<u32>,
    // The parts that large hubs call for, and those that have been given out.
    hub_parts: atomic<u32>,
    parts_given: atomic<u32>,
    // One more than the slot of a body with too many neighbours to visit.
    crowded: atomic<u32>,
    touching: atomic<u32>,
    // The bits of a float that is not negative, which order as it does.
    deepest_overlap: atomic<u32>,
    set_aside: atomic<u32>,
    asleep: atomic<u32>,
    general_pairs: atomic<u32>,
    piece_pairs: atomic<u32>,
    reports: atomic<u32>,
    // Sleepers' records of history.
    carried: atomic<u32>,
    breaks: atomic<u32>,
    // Bodies that can move. They are counted, and listed, only in a step that has sleepers.
    awake: atomic<u32>,
    // Not zero if a pair has a box that whirls.
    whirling: atomic<u32>,
    // As a share of the smaller body's width, and in bits too.
    lasting_overlap: atomic<u32>,
    // Sets of joined bodies, and the nodes that they call for. Not zero if one is a mechanism; if a joint is in no tree.
    joint_sets: atomic<u32>,
    nodes: atomic<u32>,
    has_mechanisms: atomic<u32>,
    has_swept_joints: atomic<u32>,
}

// An indirect dispatch, and the number of items that it is for.
struct Dispatch {
    workgroups: vec3<u32>,
    count: u32,
}

struct AtomicDispatch {
    workgroups: array<atomic<u32>, 3>,
    count: atomic<u32>,
}

// What the host could not know when it recorded the step.
struct Plan {
    balls: Dispatch,
    box_pairs: Dispatch,
    mixed_pairs: Dispatch,
    manifolds: Dispatch,
    // Those at the two ends of the list, among which are all that have no ball.
    wide_manifolds: Dispatch,
    contacts: Dispatch,
    hubs: Dispatch,
    hub_parts: Dispatch,
    general_pairs: Dispatch,
    piece_pairs: Dispatch,
    reports: Dispatch,
    carried: Dispatch,
    // All places, or those of the awake bodies.
    gathered: Dispatch,
    mechanisms: Dispatch,
    // The same two, but empty if no body has links.
    linked_places: Dispatch,
    linked_mechanisms: Dispatch,
    // How many of `manifolds`, and of `wide_manifolds`, are not distant.
    near_manifolds: u32,
    near_wide_manifolds: u32,
    // The number of bodies in the grid; zero once halted.
    places: u32,
    // Set when something does not fit. From then on nothing lasting is written, until the host has made room.
    halted: u32,
}

// What an impact round's marks ask for. All are empty if nothing fires.
struct ImpactRound {
    // The ball contacts and the manifolds that fire.
    fired: array<Dispatch, 2>,
    gathered: Dispatch,
    mechanisms: Dispatch,
}

struct Impacts {
    rounds: array<ImpactRound, MOST_SWEEPS>,
    // The contacts that fire in the present round, where `fired_at` says.
    fired: array<u32>,
}

struct AtomicImpacts {
    rounds: array<array<AtomicDispatch, 4>, MOST_SWEEPS>,
    fired: array<u32>,
}

// What an impact round leaves for the next one's marks.
struct NextMarks {
    // Its count is of the bodies that the round has struck.
    marks: Dispatch,
    // Not zero if the marks go through all contacts, and not through those bodies' links.
    @size(16) takes_all: u32,
}

struct AtomicNextMarks {
    marks: AtomicDispatch,
    @size(16) takes_all: atomic<u32>,
}

// A body in the constraint graph. Most gathers read only the first half.
struct Range {
    // Its run in the list of links. The degree is `NONE` for a body that cannot move in this step.
    start: u32,
    degree: u32,
    // How many of its first links the sweeps' gathers sum.
    gathered: u32,
    // The impacts or nudges that wait for its next gather.
    kicks: u32,
    // One more than its node; zero if it is part of no mechanism.
    node: u32,
    // Not zero while contacts meet its node's mobility, and not its own mass.
    has_mobility: u32,
    // How many times its own inertia the body has now, and is to have in the coming substep.
    brace: f32,
    next_brace: f32,
    // How many of its links are to supports, and how many have been written.
    supports: u32,
    filled: u32,
    // Where it was last listed as struck. That holds only if the list has it there.
    struck_rank: u32,
    // As `packed_hub` gives it.
    hub: u32,
    lists: BodyLists,
}

// Entry n of four lists of places. It rides in the nth body's record, as a gather has no binding to spare.
struct BodyLists {
    hubs: u32,
    // Filled only in a step that has sleepers.
    awake: u32,
    // Those whose brace may change in the coming substep.
    squeezed: u32,
    // Those that the last impact round has struck.
    struck: u32,
}

struct AtomicRange {
    start: u32,
    degree: atomic<u32>,
    gathered: atomic<u32>,
    kicks: atomic<u32>,
    node: u32,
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
    place: u32,
}

struct Velocity {
    linear: vec3<f32>,
    // The inverse of the part of the mass that a contact is offered, unless that is with a support.
    shared_inverse_mass: f32,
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
    // A support or a joint is offered one part of the mass in this many.
    contacts: f32,
}

// What a sweep reads of a body, in one cache line.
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

// A ball against a ball or a still surface is small records in separate tables: these three, and a kick, which is the
// impulse of an impact or a nudge. `ball_pairs.wesl` packs this one into four words.
struct BallPair {
    places: vec2<u32>,
    normal: vec3<f32>,
    // `NO_CONTACT`, `DISTANT` and `RESISTS_ROLLING`.
    traits: u32,
}

struct BallGap {
    separation: f32,
    friction: f32,
}

struct BallImpulse {
    // On the first body, in world axes.
    impulse: vec3<f32>,
    // What the gap asks of the normal's rate in this substep.
    bias: f32,
}

// Two convex pieces that may touch, the bodies in the order of a contact.
struct PiecePair {
    places: vec2<u32>,
    slots: vec2<u32>,
    feature: u32,
    // Those of the second body's bounds; `IN_MECHANISM` if either is, `REPEATING` if both are, and `ROUND`.
    flags: u32,
}

// Every other contact is a manifold. Its axes are two tangents and the normal, which points at the first body.
struct Manifold {
    normal: vec3<f32>,
    // `SUPPORTED` and those that follow it.
    traits: u32,
    // From each centre of mass to the manifold's centre, in the manifold's axes.
    first_arm: vec3<f32>,
    first: u32,
    second_arm: vec3<f32>,
    second: u32,
}

// The same in 48 bytes, with the feature. `ends.wesl` packs the places and the traits.
struct StoredManifold {
    normal: vec3<f32>,
    feature: u32,
    first_arm: vec3<f32>,
    first_end: u32,
    second_arm: vec3<f32>,
    second_end: u32,
}

// Four points, one in each component, by their distances from the centre along the tangents.
struct Points {
    u: vec4<f32>,
    v: vec4<f32>,
}

// What a contact carried. Only `history_format.wesl` looks inside its words.
struct HistoryRecord {
    words: array<u32, 2>,
    // A force, or in a second record a torque.
    load: Packed,
}

// A vector in 12 bytes, where an array of `vec3` would take 16.
struct Packed {
    x: f32,
    y: f32,
    z: f32,
}
