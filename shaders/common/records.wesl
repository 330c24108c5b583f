// The records that all stages share. Each stage has its own in a `records.wesl` too. A test holds the offsets of those
// that the host uses against its Rust twins.
//
// Lasting records are indexed by slot. Those of one step are indexed by sorted index: the body's position in grid
// order.

import package::constants::LEVELS;

struct Parameters {
    gravity: vec3<f32>,
    // Of a whole step. Zero when contacts are sought for the present instant only.
    time_step: f32,
    gravity_strength: f32,
    // The inverse square of the angle by which a contact's spring swings in a substep.
    softness: f32,
    overlap_limit: f32,
    // Negative if it follows from gravity.
    restitution_threshold: f32,
    // The least.
    substeps: u32,
    slots: u32,
    // The number of buckets in the grid's table, a power of two.
    buckets: u32,
    // Zero if the step has no passes for hubs.
    has_hub_passes: u32,
    ball_capacity: u32,
    pair_capacity: u32,
    manifold_capacity: u32,
    edge_capacity: u32,
    history_capacity: u32,
    // No buffer on this device could hold more pairs, so counting stops here.
    pair_limit: u32,
    general_capacity: u32,
    piece_capacity: u32,
    report_capacity: u32,
    // The number of pushes or queries that the job brings.
    items: u32,
    joints: u32,
    // Zero if every sleeper is to be taken as awake.
    may_sleep: u32,
    // Not zero if anything has rolling friction.
    has_rolling: u32,
    has_previous_poses: u32,
    // This, `bonds`, `surfaces`, `link_wrenches` and `extra_manifolds` are where those runs of `wrenches` begin.
    rolls: u32,
    // `REST_SPEED` times the root of gravity's strength.
    rest_speed: f32,
    // Those that the step has, of `GRANTING` and the rest. With none, every island has the least effort.
    effort_passes: u32,
    // The share of a step's path at which its substeps' impulses act, on average.
    middle: f32,
    // The most that the passes of this collision step allow for.
    scheduled_substeps: u32,
    // Zero if the step has no passes for the pairs of a box that whirls.
    has_whirl_passes: u32,
    // The buckets from one cell to the next along each axis; the further ones from tile to tile; a tile's sides as
    // shifts.
    cell_strides: vec3<u32>,
    // The heads of the history that the slots in use can have.
    heads: u32,
    tile_jumps: vec3<u32>,
    // The number of them.
    sinks: u32,
    tile_shifts: vec3<u32>,
    // The number of them in a spawn.
    quotas: u32,
    // Zero if the step has no passes for the parts of large hubs.
    has_hub_parts: u32,
    // Zero if every joint is to be iterative.
    link_capacity: u32,
    // Those that the step has, of `ARTICULATION_PASSES` and the ones that follow it.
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
    bonds: u32,
    // The lower periodic sides.
    low_ticks: vec3<i32>,
    // The number of them.
    pair_laws: u32,
    low_offset: vec3<f32>,
    coupling_capacity: u32,
    member_capacity: u32,
    weldment_capacity: u32,
    surfaces: u32,
    link_wrenches: u32,
    extra_manifolds: u32,
    // Which of how many this is, and the least level that takes part in it.
    collision_step: u32,
    collision_steps: u32,
    least_level: u32,
    // The most that the settings allow in a step.
    substep_cap: u32,
    level_cap: u32,
    // These three are as `src/model/softness.rs` gives them.
    firmest: f32,
    blow_scale: f32,
    bond_scale: f32,
    // The greatest `pull_off` of any pair of materials.
    strongest_bond: f32,
    // Not zero if queries have a shortlist in place of the grid.
    has_shortlist: u32,
    // Those that the step has, of `BALL_PASSES` and the ones that follow it.
    contact_passes: u32,
    // The number of them that act.
    fields: u32,
    // Where the bodies' exclusions begin in `joint_lists`; zero if there are none.
    exclusions: u32,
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
    // The first record of its shape's data, if that has any.
    geometry: u32,
    // One more than the first node of its BVH among the sums of walls; zero if it has no map.
    wall_map: u32,
    // m³.
    volume: f32,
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
    friction_rule: u32,
    friction_priority: u32,
    assembly: u32,
    member: u32,
    excluded: array<u32, 4>,
}

// The position is `ticks * TICK + offset`. Differences of ticks are exact, however a compiler reorders sums.
struct State {
    ticks: vec3<i32>,
    status: u32,
    offset: vec3<f32>,
    // `PLACED`, `DISTURBED` and `LAUNCHED`, from an edit until the next step.
    marks: u32,
    linear: vec3<f32>,
    // This is as in the model's `Rest`, and the island as in `RawState`.
    rest_time: f32,
    angular: vec3<f32>,
    island: u32,
    rotation: vec4<f32>,
    // The others of `Rest`, as `sleep/activity.wesl` packs them.
    activity: u32,
    contacts: u32,
    // As `effort/needs.wesl` packs them.
    effort: u32,
    loads: u32,
}

// By slot: where a kinematic body was when its present collision step began.
struct Start {
    ticks: vec3<i32>,
    offset: vec3<f32>,
    rotation: vec4<f32>,
}

struct Pose {
    position: vec3<f32>,
    status: u32,
    rotation: vec4<f32>,
}

// By slot: where the body went in this step.
struct Placement {
    bucket: u32,
    // Among the bodies of that bucket. Once they are sorted, it is what `weldments/welds.wesl` says.
    rank: u32,
    // `NONE` if it takes no part.
    sorted_index: u32,
    // As `packed_cell` gives it.
    cell: u32,
    // The share of its translation that it may keep.
    share: f32,
    // One more than the index of its first joint; zero if it has none.
    joints: u32,
    joint_count: u32,
    // One more than its link; zero if it is part of no articulation.
    link: u32,
}

struct AtomicPlacement {
    bucket: u32,
    rank: u32,
    sorted_index: u32,
    cell: u32,
    share: f32,
    joints: atomic<u32>,
    joint_count: atomic<u32>,
    link: u32,
}

struct Counters {
    balls: atomic<u32>,
    box_pairs: atomic<u32>,
    mixed_pairs: atomic<u32>,
    active_manifolds: atomic<u32>,
    inactive_manifolds: atomic<u32>,
    edges: atomic<u32>,
    hubs: atomic<u32>,
    // Not zero if a body has nearly the edges that make a hub.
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
    // Sleepers' records of history: those that are new, and those of the last step.
    carried: atomic<u32>,
    kept: atomic<u32>,
    breaks: atomic<u32>,
    // Bodies that can move. They are counted, and listed, only in a step that has sleepers.
    awake: atomic<u32>,
    // Not zero if a pair has a box that whirls.
    whirling: atomic<u32>,
    // Those that its contacts call for.
    contact_passes: atomic<u32>,
    // Not zero if a shortlist is too long to be searched.
    long_shortlist: atomic<u32>,
    // As a share of the smaller body's width, and in bits too.
    lasting_overlap: atomic<u32>,
    // Sets of joined bodies, and the links, the couplings and the passes that they call for.
    joint_sets: atomic<u32>,
    links: atomic<u32>,
    couplings: atomic<u32>,
    joint_passes: atomic<u32>,
    // Weldments, and their members.
    weldments: atomic<u32>,
    welded: atomic<u32>,
    // The bodies that are fast, which are counted until they could be a crowd. The passes for effort that are
    // called for.
    fast: atomic<u32>,
    effort_passes: atomic<u32>,
    // The bits of the greatest momentum of any body, and of the greatest inverse of a mass times a size.
    momentum: atomic<u32>,
    frailty: atomic<u32>,
    // The most turns that a substep's later impact rounds call for, if that is more than one. Not zero if they had too few.
    impact_turns: atomic<u32>,
    has_unfinished_impacts: atomic<u32>,
    // By level: the most substeps of an island that has more than the least effort.
    substeps: array<atomic<u32>, LEVELS>,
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
    // The contacts, and then the sorted bodies.
    members: Dispatch,
    hubs: Dispatch,
    hub_parts: Dispatch,
    general_pairs: Dispatch,
    piece_pairs: Dispatch,
    reports: Dispatch,
    carried: Dispatch,
    newly_carried: Dispatch,
    // All sorted bodies, or those of the awake bodies.
    gathered: Dispatch,
    articulations: Dispatch,
    // The same two, but empty if no body has edges.
    connected_bodies: Dispatch,
    connected_articulations: Dispatch,
    // Weldments, and their members.
    weldments: Dispatch,
    welded: Dispatch,
    // How many of `manifolds`, and of `wide_manifolds`, are active.
    active_manifolds: u32,
    active_wide_manifolds: u32,
    // The number of bodies in the grid; zero once halted.
    sorted_count: u32,
    // Set when something does not fit. From then on nothing lasting is written, until the host has made room.
    halted: u32,
    // Of `carried`, those that are not new.
    @size(16) kept: u32,
}

// A vector in 12 bytes, where an array of `vec3` would take 16.
struct Packed {
    x: f32,
    y: f32,
    z: f32,
}
