// An edge beyond which a mesh goes on flat, or bends towards a body, is no part of its surface.

import package::buffers::read::geometry;
import package::common::maths::{greatest, has, magnitude, rotate, side, unrotate};
import package::constants::{HEIGHTFIELD, MESH};
import package::narrowphase::approach::Approach;
import package::narrowphase::piece_pair::{Pieces, second_node};
import package::shapes::heightfield::{bend_at, terrain_at};
import package::shapes::pieces::{corners_of_triangle, leaf_at, normal_of_triangle};
import package::tuning::ON_FACE;

// For each edge, as `Triangle::bends` has them.
fn bends_of(approach: Approach, corners: mat3x3<f32>, outward: mat3x3<f32>, up: vec3<f32>) -> mat3x2<f32> {
    let node = second_node(approach);
    if has(approach.second.flags, HEIGHTFIELD) {
        let terrain = terrain_at(approach.second.data);
        return mat3x2(
            bend_at(terrain, node, vec2(-1, 1), corners[0], outward[0], up),
            bend_at(terrain, node, vec2(1, 1), corners[1], outward[1], up),
            bend_at(terrain, node, vec2(1, -1), corners[2], outward[2], up),
        );
    }
    let at = leaf_at(approach.second, node);
    return mat3x2(unpack2x16snorm(geometry[at].w), unpack2x16snorm(geometry[at + 1u].w), unpack2x16snorm(geometry[at + 2u].w));
}

// The normal of a triangle's face, if `normal` leans over no other edges that the first piece can reach. Otherwise
// zero. After it comes 1 if one of those that it leans over is a valley.
fn flat_face(approach: Approach, pieces: Pieces, normal: vec3<f32>) -> vec4<f32> {
    let triangle = pieces.second;
    if !has(triangle.solid.flags, MESH) {
        return vec4(0.0);
    }
    let corners = corners_of_triangle(triangle.solid);
    let local = unrotate(triangle.rotation, normal);
    let centre = unrotate(triangle.rotation, pieces.first.position - triangle.position);
    let area = cross(corners[1], corners[2]);
    let up = area / magnitude(area);
    let outward = mat3x3(normalize(cross(corners[1], up)), normalize(cross(corners[2] - corners[1], up)), normalize(cross(-corners[2], up)));
    let beyond = centre * outward - vec3(0.0, dot(outward[1], corners[1]), 0.0);
    let is_in_reach = -beyond < vec3(length(pieces.first.solid.half_extents));
    let heights = local * corners;
    let is_highest = heights >= vec3(greatest(heights) - 1e-4 * (length(corners[1]) + length(corners[2])));
    let bends = transpose(bends_of(approach, corners, outward, up));
    let rises = bends[1] * side(dot(centre, up));
    // A ridge looks like a valley from beneath, so the first piece must be in front of both triangles.
    let is_sharp = (rises < vec3(0.0)) | (bends[0] * abs(dot(centre, up)) - rises * beyond <= vec3(0.0));
    let leans = is_in_reach & (local * outward > vec3(0.0)) & (is_highest | is_highest.yzx);
    let face = rotate(triangle.rotation, normal_of_triangle(corners, centre));
    return select(vec4(0.0), vec4(face, f32(any(leans & (rises > vec3(0.0))))), !any(leans & is_sharp) && dot(face, normal) < 1.0 - ON_FACE);
}
