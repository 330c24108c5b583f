// The records in the buffers. A test holds every offset against `src/gpu/records.rs`.
//
// Lasting records are indexed by slot. Those of one step are indexed by place: the body's position in grid order.

import package::dialects::portable::Quad;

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
    // 2 if anything has rolling friction, and otherwise 1: the records of history that a ball contact takes.
    ball_records: u32,
    has_previous_poses: u32,
    // The first record of the rolling torques, which follow the wrenches.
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
    // The sinks of a step, or the number of the feed that makes an offer.
    gates: u32,
    tile_shifts: vec3<u32>,
    // The most bodies that the feed may have let in.
    quota: u32,
    // Zero if the step has no passes for the parts of large hubs.
    has_hub_parts: u32,
    // Zero if every joint is to be swept.
    node_capacity: u32,
    // A bit for the passes that the step has: for mechanisms, and for swept joints.
    joint_passes: u32,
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
    // The first record of `cohesion.wesl`, after the rolling torques.
    bonds: u32,
    // The lower periodic sides.
    low_ticks: vec3<i32>,
    // The number of them.
    pair_laws: u32,
    low_offset: vec3<f32>,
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
    // One more than its first triangle among the sums of walls; zero if it has no map.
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

// A ray, a cast, a region or a blast.
struct Probe {
    ticks: vec3<i32>,
    world: u32,
    offset: vec3<f32>,
    groups: u32,
    // A region's half extents, a ray's direction, or in x a blast's speed.
    extent: vec3<f32>,
    reach: f32,
    rotation: vec4<f32>,
    // A cast's shape.
    half_extents: vec3<f32>,
    // Those of a region's or a cast's shape.
    flags: u32,
    // What a cast passes through: a slot, and the bodies with a greater inverse mass.
    ignored: u32,
    inverse_mass: f32,
}

// For the host: a contact, an overlap with a sensor, or the answer to a probe, whose number is then the second slot.
struct Report {
    slots: vec2<u32>,
    generations: vec2<u32>,
    point: vec3<f32>,
    // A ray's length up to the point, or a hit's speed.
    distance: f32,
    normal: vec3<f32>,
    kind: u32,
    impulse: vec3<f32>,
    link: u32,
    // The angular impulses on the two bodies, as `levers.wesl` says.
    first_torque: vec3<f32>,
    second_torque: vec3<f32>,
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

// What lies in both a ball and an axis-aligned box about one centre. For a plane: a point, a margin and the normal.
struct Bounds {
    centre: vec3<f32>,
    radius: f32,
    half: vec3<f32>,
    // The body's flags, its level, and for a plane the upper bits of its tilt in the step.
    flags: u32,
}

// The part of an entry that most kernels need. The flags are those of its bounds.
struct Listing {
    slot: u32,
    flags: u32,
}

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
    // Its rank in the bucket, and once the grid is built its place. `NONE` if it takes no part.
    place: u32,
    // The share of its translation that it may keep.
    share: f32,
    // The last byte of each of its cell's numbers.
    cell: u32,
    // One more than the index of its first joint; zero if it has none.
    joints: u32,
    // One more than its node; zero if it is part of no mechanism.
    node: u32,
}

struct AtomicPlacement {
    bucket: u32,
    place: u32,
    share: f32,
    cell: u32,
    joints: atomic<u32>,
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
    // `WOKEN` to `HELD`, and then the count of members, which stops soon after `PILE_BODIES`.
    flags: atomic<u32>,
}

struct Counters {
    balls: atomic<u32>,
    box_pairs: atomic<u32>,
    mixed_pairs: atomic<u32>,
    // The plan adds up those in the quarters, and those that are left over for want of room.
    manifolds: atomic<u32>,
    left_over: atomic<u32>,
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
    // Bodies that can move and are no hubs. They are counted, and listed, only in a step that has sleepers.
    listed: atomic<u32>,
    // Not zero if a pair has a box that whirls.
    whirling: atomic<u32>,
    // As a share of the smaller body's width, and in bits too.
    lasting_overlap: atomic<u32>,
    // Sets of joined bodies, and the nodes that they call for. Not zero if one is a mechanism; if a joint is in no tree.
    joint_sets: atomic<u32>,
    nodes: atomic<u32>,
    has_mechanisms: atomic<u32>,
    has_swept_joints: atomic<u32>,
    // The pairs of balls in each zone.
    zones: array<atomic<u32>, 32>,
    // The claims on each quarter of the manifolds, a cache line apart.
    quarters: array<array<atomic<u32>, 16>, 4>,
}

// Each vector holds the workgroups of an indirect dispatch, and then the number of items.
struct Plan {
    balls: vec4<u32>,
    box_pairs: vec4<u32>,
    mixed_pairs: vec4<u32>,
    manifolds: vec4<u32>,
    // The first of them, among which are all that have no ball.
    wide_manifolds: vec4<u32>,
    contacts: vec4<u32>,
    hubs: vec4<u32>,
    hub_parts: vec4<u32>,
    general_pairs: vec4<u32>,
    piece_pairs: vec4<u32>,
    reports: vec4<u32>,
    carried: vec4<u32>,
    // All places, or those that are listed.
    gathered: vec4<u32>,
    mechanisms: vec4<u32>,
    // The same two, but empty if no body has links.
    linked_places: vec4<u32>,
    linked_mechanisms: vec4<u32>,
    // The first ball contact of each zone.
    zones: array<vec4<u32>, 8>,
    // By quarter, the holes among the manifolds: before the distant ones of its last chunk, and after those. Each is
    // how many manifolds come before it, and then its length.
    inner_holes: array<vec4<u32>, 2>,
    outer_holes: array<vec4<u32>, 2>,
    // The number of bodies in the grid; zero once halted.
    places: u32,
    // Set when something does not fit. From then on nothing lasting is written, until the host has made room.
    halted: u32,
}

// The indirect dispatches that an impact round's marks ask for, each as in the plan. All are empty if nothing fires.
struct ImpactRound {
    // The ball contacts and the manifolds that fire.
    fired: array<vec4<u32>, 2>,
    gathered: vec4<u32>,
    mechanisms: vec4<u32>,
}

// What an impact round leaves for the next one's marks.
struct NextMarks {
    workgroups: vec3<u32>,
    // Those that it struck.
    bodies: u32,
    // Not zero if the marks go through all contacts, and not through those bodies' links.
    takes_all: u32,
}

// A body's run in the list of links. A link is a contact's index, times 4, plus `LINK_MANIFOLD` and `LINK_SECOND`.
struct Range {
    start: u32,
    // `NONE` for a body that cannot move in this step.
    count: u32,
    // In turn: its supports; links written so far; the bits of its next brace; its nudges; its impacts in a round.
    tally: u32,
    // How many times its own inertia the body has now. Zero marks one of a mechanism, which is never braced.
    brace: f32,
    // Three lists of places, which have nothing to do with this range: hubs from the front and the listed from the
    // back; and in each substep those whose brace may change, and then those that an impact round has struck.
    listed: u32,
    shortlisted: u32,
    // Where it was last listed as struck. That holds only if the list has it there.
    struck: u32,
    // How many of its first links the sweeps' gathers sum. For a hub: the exponents that its last sums were scaled by,
    // in two bytes, `HUB_SQUEEZED`, and from `FIRST_PART_SHIFT` on the first of its parts.
    gathering: u32,
}

struct AtomicRange {
    start: u32,
    count: atomic<u32>,
    tally: atomic<u32>,
    brace: f32,
    listed: u32,
    shortlisted: u32,
    struck: u32,
    gathering: atomic<u32>,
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
    // A `Mass`, which `solver/mass.wesl` reads.
    mass: array<Quad, 2>,
}

struct Motion {
    // The velocity that this substep would end with if no lasting contact pushed.
    free_linear: vec3<f32>,
    gravity_scale: f32,
    free_angular: vec3<f32>,
    material: u32,
}

// The places of a pair for a ball contact, and how many others its zone had before it.
struct FoundPair {
    finder: u32,
    other: u32,
    rank: u32,
}

// A ball against a ball or a still surface is small records in separate tables: these two, the impulse on the first
// body in world axes, and a kick, which is the impulse of an impact or a nudge.
struct BallPair {
    // The first has `NO_CONTACT` added if there is none.
    places: vec2<u32>,
    normal: vec3<f32>,
    is_distant: bool,
}

struct BallGap {
    separation: f32,
    // From `mix_materials.wesl`. Its sign is set if the contact resists rolling, here and in a manifold.
    friction: f32,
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
// `manifolds.wesl` says how it is stored.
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

// Four points, one in each component, by their distances from the centre along the tangents.
struct Points {
    u: vec4<f32>,
    v: vec4<f32>,
}

struct Impulses {
    // Of each point.
    normal: Quad,
    // Two tangent impulses, a twist, and the coefficient of friction, as in `BallGap`.
    friction: Quad,
}

// What a contact carried is kept in a list that `history_key.wesl` chooses. A manifold takes two records in a row: the
// second has the torque, with the packed normal as its key and the feature as its next. So does a ball contact that
// resists rolling, with that torque alone and a key of zero.
struct HistoryLink {
    // The second body's slot, times 2, plus 1 if a second record follows.
    key: u32,
    // One more than the index of the next record; zero ends the list.
    next: u32,
}

// The `next` of a contact's first record is its head, plus `FIRST_RECORD`.
struct Carried {
    link: HistoryLink,
    load: Packed,
}

// A vector in 12 bytes, where an array of `vec3` would take 16.
struct Packed {
    x: f32,
    y: f32,
    z: f32,
}
