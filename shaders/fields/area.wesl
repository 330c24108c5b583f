// The area that a body shows along a direction.

import package::buffers::read::geometry;
import package::common::maths::{has, unrotate};
import package::constants::{CAPSULE, COMPOUND, CYLINDER, HULL, SPHERE};
import package::shapes::pieces::{count_parts, first_face, first_leaf, part_at, real};
import package::shapes::solid::Solid;

const PI = 3.14159265;

fn box_area(half: vec3<f32>, direction: vec3<f32>) -> f32 {
    return 4.0 * dot(half.yzx * half.zxy, abs(direction));
}

fn convex_area(solid: Solid, direction: vec3<f32>) -> f32 {
    let half = solid.half_extents;
    if has(solid.flags, HULL) {
        var area = 0.0;
        let first = first_face(solid);
        for (var face = first; face < first + 2u * geometry[solid.data + 2u].w; face += 2u) {
            area += abs(dot(real(face).xyz, direction)) * real(face + 1u).w;
        }
        return 0.5 * area;
    }
    let end = PI * half.x * half.x * select(1.0, abs(direction.y), has(solid.flags, CYLINDER));
    let side = 4.0 * half.x * (half.y - select(half.x, 0.0, has(solid.flags, CYLINDER))) * length(direction.xz);
    return select(box_area(half, direction), end + side, has(solid.flags, SPHERE | CAPSULE | CYLINDER));
}

// Along a unit direction in its own axes. A compound's parts hide each other, so it shows no more than its box.
fn area_of(solid: Solid, direction: vec3<f32>) -> f32 {
    var area = 0.0;
    for (var index = 0u; index < count_parts(solid); index++) {
        let piece = part_at(solid, first_leaf(solid) + 3u * index);
        area += convex_area(piece.solid, unrotate(piece.rotation, direction));
    }
    return select(area, min(area, box_area(solid.half_extents, direction)), has(solid.flags, COMPOUND));
}
