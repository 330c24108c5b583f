// The records in the buffers. A test holds every offset against `src/gpu/records.rs`.
//
// A kernel names each buffer that it uses in a `var<storage>` or `var<uniform>` line. The host numbers those lines and
// binds the buffers of the same names.
//
// Lasting records are indexed by slot. Those of one step are indexed by place: the body's position in grid order.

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
    edits: u32,
    padding: u32,
}

// What differs between the sweeps, or the impact rounds, of one step.
struct Stage {
    weight: f32,
    // From 0 in each substep.
    sweep: u32,
    // From 0 in each step.
    index: u32,
    padding: u32,
}

// What does not change as a body moves.
struct Body {
    half_extents: vec3<f32>,
    flags: u32,
    // In the body's axes.
    inverse_inertia: vec3<f32>,
    inverse_mass: f32,
    surface_velocity: vec3<f32>,
    gravity_scale: f32,
    friction: f32,
    restitution: f32,
    linear_damping: f32,
    angular_damping: f32,
    world: u32,
    groups: u32,
    collides_with: u32,
    padding: u32,
}

// The position is `ticks * TICK + offset`. Differences of ticks are exact, however a compiler reorders sums.
struct State {
    ticks: vec3<i32>,
    status: u32,
    offset: vec3<f32>,
    // Not zero until the first step after the body was placed: the history of its slot is not its own.
    is_fresh: u32,
    linear: vec3<f32>,
    rest_time: f32,
    angular: vec3<f32>,
    island: u32,
    rotation: vec4<f32>,
}

struct Pose {
    position: vec3<f32>,
    status: u32,
    rotation: vec4<f32>,
}

struct Edit {
    body: Body,
    state: State,
    slot: u32,
    operation: u32,
    padding: vec2<u32>,
}

// What lies in both a ball and an axis-aligned box about one centre. For a plane: a point, a margin and the normal.
struct Bounds {
    centre: vec3<f32>,
    radius: f32,
    half: vec3<f32>,
    // The body's flags, its level, and for a plane the upper half of the bits of its tilt in the step.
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
}

struct Grid {
    // A bit for each level that holds a body.
    levels: u32,
    // The same, of the bodies that contacts can move.
    moving_levels: u32,
    padding: vec2<u32>,
    // Each level's cells are as wide as its widest body.
    cell_sizes: array<vec4<f32>, 8>,
}

struct Counters {
    balls: atomic<u32>,
    box_pairs: atomic<u32>,
    mixed_pairs: atomic<u32>,
    manifolds: atomic<u32>,
    links: atomic<u32>,
    hubs: atomic<u32>,
    // Not zero if a body has nearly the links that make a hub.
    near_hub: atomic<u32>,
    // One more than the slot of a body with too many neighbours to visit.
    crowded: atomic<u32>,
    touching: atomic<u32>,
    // The bits of a float that is not negative, which order as it does.
    deepest_overlap: atomic<u32>,
    set_aside: atomic<u32>,
    padding: atomic<u32>,
    // For each impact round of the step, whether any contact fired.
    fired: array<atomic<u32>, 256>,
}

// Each vector holds the workgroups of an indirect dispatch, and then the number of items.
struct Plan {
    balls: vec4<u32>,
    box_pairs: vec4<u32>,
    mixed_pairs: vec4<u32>,
    manifolds: vec4<u32>,
    contacts: vec4<u32>,
    hubs: vec4<u32>,
    // The number of bodies in the grid; zero once halted.
    places: u32,
    // Set when something does not fit. From then on nothing lasting is written, until the host has made room.
    halted: u32,
    padding: vec2<u32>,
}

// A body's run in the list of links. A link is a contact's index, times 4, plus `LINK_MANIFOLD` and `LINK_SECOND`.
struct Range {
    start: u32,
    // `NONE` for a body that cannot move in this step.
    count: u32,
    // Links written so far, and later the number of impacts in the present round.
    tally: u32,
    // The place of hub number i is kept in range number i.
    hub: u32,
}

struct AtomicRange {
    start: u32,
    count: atomic<u32>,
    tally: atomic<u32>,
    hub: u32,
}

struct Velocity {
    linear: vec3<f32>,
    // The inverse mass, times the number of contacts that share it.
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
    contacts: f32,
}

struct Motion {
    // The velocity that this substep would end with if no lasting contact pushed.
    free_linear: vec3<f32>,
    gravity_scale: f32,
    free_angular: vec3<f32>,
    restitution: f32,
    // So far in this step.
    translation: vec3<f32>,
    linear_decay: f32,
    turn: vec3<f32>,
    angular_decay: f32,
}

// A ball against a ball or a still surface is small records in separate buffers: these two, the impulse on the first
// body in world axes, and a kick, which is the impulse of an impact or a nudge.
struct BallPair {
    places: vec2<u32>,
    friction: f32,
    bias: f32,
}

struct BallGeometry {
    normal: vec3<f32>,
    separation: f32,
}

// Every other contact is a manifold. Its axes are two tangents and the normal, which points at the first body.
struct Frame {
    normal: vec3<f32>,
    friction: f32,
    // From each centre of mass to the manifold's centre, in the manifold's axes.
    first_arm: vec3<f32>,
    first: u32,
    second_arm: vec3<f32>,
    second: u32,
    surface_velocity: vec2<f32>,
    restitution: f32,
    padding: u32,
}

// Four points, one in each component, by their distances from the centre along the tangents.
struct Points {
    u: vec4<f32>,
    v: vec4<f32>,
    separation: vec4<f32>,
    bias: vec4<f32>,
}

// Friction is two tangent impulses and a twist.
struct Impulses {
    normal: vec4<f32>,
    friction: vec3<f32>,
}

// What a contact carried is kept in a list that starts at its first body. A manifold takes two records in a row: the
// second has the torque, and the packed normal as its key.
struct HistoryLink {
    // The second body's slot, times 2, plus 1 for a manifold.
    key: u32,
    // One more than the index of the next record; zero ends the list.
    next: u32,
}

// A vector in 12 bytes, where an array of `vec3` would take 16.
struct Packed {
    x: f32,
    y: f32,
    z: f32,
}

var<uniform> parameters: Parameters;
