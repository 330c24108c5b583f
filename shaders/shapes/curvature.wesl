// How round two pieces are where they touch.

import package::buffers::read::bodies;
import package::common::maths::has;
import package::constants::{CAPSULE, CYLINDER, SPHERE};
import package::shapes::pieces::{leaf_at, part_at};
import package::shapes::solid::solid_of;

fn piece_curvature(slot: u32, node: u32) -> f32 {
    let whole = solid_of(bodies[slot]);
    let solid = part_at(whole, leaf_at(whole, node)).solid;
    return select(0.0, 1.0 / max(solid.half_extents.x, 1e-20), has(solid.flags, SPHERE | CAPSULE | CYLINDER));
}

// The sum of their inverse radii, 1/m.
fn curvature_of(slots: vec2<u32>, nodes: vec2<u32>) -> f32 {
    return piece_curvature(slots.x, nodes.x) + piece_curvature(slots.y, nodes.y);
}
