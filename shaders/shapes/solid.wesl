// A shape, in its own axes.

import package::common::maths::has;
import package::common::records::Body;
import package::constants::{CAPSULE, SPHERE};

struct Solid {
    half_extents: vec3<f32>,
    flags: u32,
    // Its first record of geometry.
    data: u32,
    // A triangle's: from its first corner to each other.
    edges: mat2x3<f32>,
}

fn convex_solid(half_extents: vec3<f32>, flags: u32, data: u32) -> Solid {
    return Solid(half_extents, flags, data, mat2x3<f32>());
}

fn solid_of(body: Body) -> Solid {
    return convex_solid(body.half_extents, body.flags, body.geometry);
}

// Balls and capsules are boxes of no width with a rounded skin.
fn skin_of(solid: Solid) -> f32 {
    return select(0.0, solid.half_extents.x, has(solid.flags, SPHERE | CAPSULE));
}
