// The records of queries and their answers.

// A ray, a cast, a region or a blast, from a point.
struct Query {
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
    // The first record of a hull that is cast or searched.
    geometry: u32,
}

// What a ray or a cast has met, or a body that a region overlaps.
struct QueryHit {
    // `NONE` for a miss.
    slot: u32,
    generation: u32,
    // The number of the query.
    query: u32,
    // Not zero if the driver ended the search early.
    is_cut_short: u32,
    normal: vec3<f32>,
    distance: f32,
    // Where a cast touches, from its start, and the gap at which it stopped.
    point: vec3<f32>,
    gap: f32,
    // The number of the triangle or the part, or `NONE`.
    part: u32,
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
