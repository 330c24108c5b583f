// How much of a body is under water, and where.

import package::buffers::read::geometry;
import package::common::maths::{has, rotate, unrotate};
import package::constants::{BOX, CAPSULE, COMPOUND, HULL, SPHERE};
import package::fields::area::PI;
import package::shapes::heightfield::word;
import package::shapes::pieces::{count_parts, first_face, first_leaf, hull_vertex, part_at, real};
import package::shapes::solid::{Solid, skin_of};
import package::tuning::{FLOATING_BANDS, FLOATING_SIDES};

// The record that has a hull's number of triangles, and its volume. The triangles follow, in a word each.
fn surface_record(solid: Solid) -> u32 {
    return first_face(solid) + 2u * geometry[solid.data + 2u].w;
}

fn volume_of(solid: Solid) -> f32 {
    if has(solid.flags, HULL) {
        return real(surface_record(solid)).y;
    }
    let half = solid.half_extents;
    let round = 2.0 * PI * half.x * half.x * (half.y - skin_of(solid) / 3.0);
    return select(round, 8.0 * half.x * half.y * half.z, has(solid.flags, BOX));
}

fn sides_of(solid: Solid) -> u32 {
    return select(FLOATING_SIDES, 4u, has(solid.flags, BOX));
}

fn bands_of(solid: Solid) -> u32 {
    return select(1u, FLOATING_BANDS, has(solid.flags, CAPSULE));
}

// A box, a cylinder or a capsule is an outline that is turned about y. Its rings count from the bottom.
fn turned_vertex(solid: Solid, ring: u32, side: u32) -> vec3<f32> {
    let bands = bands_of(solid);
    let sign = select(1.0, -1.0, ring <= bands);
    let slope = 0.5 * PI * f32(min(ring, 2u * bands + 1u - ring)) / f32(bands);
    let angle = 2.0 * PI * (f32(side % sides_of(solid)) + 0.5) / f32(sides_of(solid));
    let spoke = vec2(cos(angle), -sin(angle));
    let out = select(spoke, round(1.4 * spoke), has(solid.flags, BOX)) * select(sin(slope), f32(slope > 0.0), bands == 1u);
    let height = sign * (solid.half_extents.y - skin_of(solid) * (1.0 - cos(slope)));
    return vec3(out.x * solid.half_extents.x, height, out.y * solid.half_extents.z);
}

fn triangle_of(solid: Solid, index: u32) -> mat3x3<f32> {
    if has(solid.flags, HULL) {
        let corners = word(4u * (surface_record(solid) + 1u) + index);
        return mat3x3(hull_vertex(solid, corners & 255u), hull_vertex(solid, (corners >> 8u) & 255u), hull_vertex(solid, corners >> 16u));
    }
    let ring = index / 2u / sides_of(solid);
    let side = index / 2u % sides_of(solid);
    let second = index % 2u;
    return mat3x3(turned_vertex(solid, ring, side), turned_vertex(solid, ring + second, side + 1u), turned_vertex(solid, ring + 1u, side + 1u - second));
}

// The moment and the volume of the tetrahedron from zero to a triangle, 24 and 6 times over.
fn tetrahedron(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>) -> vec4<f32> {
    return vec4(a + b + c, 1.0) * dot(a, cross(b, c));
}

// As `tetrahedron`, for the part of a triangle that is below zero.
fn wet_tetrahedra(triangle: mat3x3<f32>, up: vec3<f32>) -> vec4<f32> {
    var corners = triangle;
    let whole = tetrahedron(corners[0], corners[1], corners[2]);
    let is_wet = up * corners < vec3(0.0);
    if all(is_wet) || !any(is_wet) {
        return whole * f32(is_wet.x);
    }
    // The corner that is alone on its side goes first.
    if is_wet.x == is_wet.y {
        corners = mat3x3(corners[2], corners[0], corners[1]);
    } else if is_wet.x == is_wet.z {
        corners = mat3x3(corners[1], corners[2], corners[0]);
    }
    let heights = up * corners;
    let shares = heights.x / (heights.x - heights.yz);
    let tip = tetrahedron(corners[0], mix(corners[0], corners[1], shares.x), mix(corners[0], corners[2], shares.y));
    return select(whole - tip, tip, heights.x < 0.0);
}

// The centroid of what is under water, and its share of a convex piece whose centre is at a height above the level.
fn wet_part(solid: Solid, up: vec3<f32>, height: f32) -> vec4<f32> {
    let reach = dot(abs(up), solid.half_extents - skin_of(solid)) + skin_of(solid);
    if abs(height) >= reach {
        return vec4(0.0, 0.0, 0.0, f32(height < 0.0));
    }
    if has(solid.flags, SPHERE) {
        let depth = 1.0 - height / reach;
        return vec4(up * (-0.75 * reach * (2.0 - depth) * (2.0 - depth) / (3.0 - depth)), 0.25 * depth * depth * (3.0 - depth));
    }
    // The tetrahedra have their apex on the surface, so the water line needs no lid. Lengths are in units of the reach.
    let apex = -up * (height / reach);
    var count = 2u * sides_of(solid) * (2u * bands_of(solid) + 1u);
    if has(solid.flags, HULL) {
        count = geometry[surface_record(solid)].x;
    }
    var wet = vec4(0.0);
    var whole = 0.0;
    for (var index = 0u; index < count; index++) {
        let corners = triangle_of(solid, index) * (1.0 / reach);
        whole += tetrahedron(corners[0], corners[1], corners[2]).w;
        wet += wet_tetrahedra(mat3x3(corners[0] - apex, corners[1] - apex, corners[2] - apex), up);
    }
    return select(vec4(0.0), vec4(reach * (apex + wet.xyz / max(4.0 * wet.w, 1e-30)), wet.w / whole), wet.w > 1e-6 * whole);
}

// As `wet_part`, for any solid, in its own axes.
fn displaced(solid: Solid, up: vec3<f32>, height: f32) -> vec4<f32> {
    if abs(height) >= length(solid.half_extents) && !has(solid.flags, COMPOUND) {
        return vec4(0.0, 0.0, 0.0, f32(height < 0.0));
    }
    var wet = vec4(0.0);
    var whole = 0.0;
    let envelope = select(0u, geometry[solid.data + 2u].w, has(solid.flags, COMPOUND));
    let first = select(first_leaf(solid), solid.data + envelope, envelope != 0u);
    for (var index = 0u; index < select(count_parts(solid), 1u, envelope != 0u); index++) {
        let piece = part_at(solid, first + 3u * index);
        let part = wet_part(piece.solid, unrotate(piece.rotation, up), height + dot(up, piece.position));
        let volume = volume_of(piece.solid);
        wet += vec4(piece.position + rotate(piece.rotation, part.xyz), 1.0) * (part.w * volume);
        whole += volume;
    }
    return vec4(wet.xyz / max(wet.w, 1e-30), select(wet.w / whole, 1.0, wet.w > 0.999999 * whole));
}
