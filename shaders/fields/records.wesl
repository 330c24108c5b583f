// The record of wind, water or a blast. `src/model/field.rs` has the units.

struct Field {
    // Of its region.
    ticks: vec3<i32>,
    world: u32,
    offset: vec3<f32>,
    groups: u32,
    velocity: vec3<f32>,
    kind: u32,
    // These three are of its region's shape. It has no flags if it is everywhere.
    rotation: vec4<f32>,
    half_extents: vec3<f32>,
    flags: u32,
    up: vec3<f32>,
    // Of its region's centre, above the water's level.
    height: f32,
    density: f32,
    drag: f32,
    impulse: f32,
    is_in_all_worlds: u32,
}
