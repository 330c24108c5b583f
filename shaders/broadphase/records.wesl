// The records of the grid and its bodies.

// What lies in both an axis-aligned box and a ball about one centre. `half_space.wesl` packs a plane's.
struct Aabb {
    centre: vec3<f32>,
    radius: f32,
    half: vec3<f32>,
    // The body's flags, and above them what `level_of` reads.
    flags: u32,
}

// A body as the grid has it.
struct Proxy {
    aabb: Aabb,
    slot: u32,
    world: u32,
    groups: u32,
    collides_with: u32,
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
