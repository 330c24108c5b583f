// Every shape as convex pieces: the triangles of a mesh or a heightfield, a compound's parts, or the shape itself.
// `src/gpu/memory/geometry.rs` says how the records are laid out.

import package::buffers::read::geometry;
import package::common::maths::{
    compose, greatest, greatest_axis, has, least, magnitude, rotate, side, sides, unit_or, unrotate,
};
import package::constants::{CAPSULE, COMPOUND, CYLINDER, HEADER, HEIGHTFIELD, HULL, MESH, NONE, PLANE};
import package::shapes::heightfield::{cell_of, is_on_path, next_triangle, terrain_at, triangle_at, whole_node};
import package::shapes::solid::{Solid, convex_solid, skin_of};
import package::tuning::{HOVER_PENALTY, NO_POINT};

// A triangle has the flag `MESH`, and its first corner as its origin.
struct Piece {
    solid: Solid,
    position: vec3<f32>,
    rotation: vec4<f32>,
}

// The nodes of BVHs that this thread has looked at.
var<private> nodes_visited: u32;

fn real(record: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(geometry[record]);
}

// The first leaf from `node` on that a box touches as its centre goes along a path, or `NONE`. A convex shape is one
// leaf, number 0. All is in the shape's axes.
fn next_leaf(solid: Solid, node: u32, start: vec3<f32>, path: vec3<f32>, half: vec3<f32>) -> u32 {
    if !has(solid.flags, MESH | COMPOUND) {
        return select(NONE, 0u, node == 0u);
    }
    let pace = sides(path) / max(abs(path), vec3(1e-20));
    let reach = half + 5e-7 * abs(start);
    if has(solid.flags, HEIGHTFIELD) {
        var visits = 0u;
        let found = next_triangle(terrain_at(solid.data), node, start, path, pace, reach, &visits);
        nodes_visited += visits;
        return found;
    }
    let nodes = geometry[solid.data].w;
    var at = node;
    while at < nodes {
        nodes_visited++;
        let low = geometry[solid.data + HEADER + 2u * at];
        let high = geometry[solid.data + HEADER + 2u * at + 1u];
        let is_touched = is_on_path(bitcast<vec3<f32>>(low.xyz), bitcast<vec3<f32>>(high.xyz), start, pace, reach);
        if is_touched && high.w != 0u {
            return at;
        }
        at = select(low.w, at + 1u, is_touched);
    }
    return NONE;
}

// The record of a mesh's first triangle, or a compound's first part. Each has three.
fn first_leaf(solid: Solid) -> u32 {
    return solid.data + HEADER + 2u * geometry[solid.data].w;
}

fn leaf_at(solid: Solid, node: u32) -> u32 {
    return solid.data + geometry[solid.data + HEADER + 2u * node + 1u].w;
}

// The number of a leaf among the shape's triangles or parts; `NONE` for a convex shape.
fn index_of_leaf(solid: Solid, node: u32) -> u32 {
    if has(solid.flags, HEIGHTFIELD) {
        return 2u * dot(cell_of(node), vec2(1u, terrain_at(solid.data).cells.x)) + node % 2u;
    }
    return select(NONE, (leaf_at(solid, node) - first_leaf(solid)) / 3u, has(solid.flags, MESH | COMPOUND));
}

// Of a compound or a convex shape.
fn count_parts(solid: Solid) -> u32 {
    return select(1u, (geometry[solid.data].w + 1u) / 2u, has(solid.flags, COMPOUND));
}

// In the shape's axes.
fn part_at(solid: Solid, leaf: u32) -> Piece {
    if !has(solid.flags, COMPOUND) {
        return Piece(solid, vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0));
    }
    return Piece(convex_solid(real(leaf + 2u).xyz, geometry[leaf].w, solid.data + geometry[leaf + 2u].w), real(leaf).xyz, real(leaf + 1u));
}

// A leaf of a shape that has this position and rotation.
fn piece_of(solid: Solid, node: u32, position: vec3<f32>, rotation: vec4<f32>) -> Piece {
    var piece = Piece(solid, position, rotation);
    if has(solid.flags, COMPOUND) {
        let part = part_at(solid, leaf_at(solid, node));
        piece = Piece(part.solid, position + rotate(rotation, part.position), compose(rotation, part.rotation));
    } else if has(solid.flags, MESH) {
        var triangle: mat3x3<f32>;
        if has(solid.flags, HEIGHTFIELD) {
            triangle = triangle_at(terrain_at(solid.data), node);
        } else {
            let leaf = leaf_at(solid, node);
            triangle = mat3x3(real(leaf).xyz, real(leaf + 1u).xyz, real(leaf + 2u).xyz);
        }
        piece.position += rotate(rotation, triangle[0]);
        piece.solid = Solid(vec3(0.0), MESH, 0u, mat2x3(triangle[1], triangle[2]));
    }
    return piece;
}

// The node that a contact's feature means, of a shape at this position from the body that touches it.
fn touched_node(solid: Solid, in_feature: u32, position: vec3<f32>, rotation: vec4<f32>) -> u32 {
    if has(solid.flags, HEIGHTFIELD) {
        return whole_node(terrain_at(solid.data), in_feature, unrotate(rotation, -position));
    }
    return in_feature;
}

fn corners_of_triangle(solid: Solid) -> mat3x3<f32> {
    return mat3x3(vec3(0.0), solid.edges[0], solid.edges[1]);
}

// The triangle's normal on the side that `direction` points to.
fn normal_of_triangle(corners: mat3x3<f32>, direction: vec3<f32>) -> vec3<f32> {
    let area = cross(corners[1], corners[2]);
    return area * (side(dot(area, direction)) / magnitude(area));
}

fn share_of_edge(start: vec3<f32>, end: vec3<f32>) -> f32 {
    let edge = end - start;
    return saturate(-dot(start, edge) / max(dot(edge, edge), 1e-30));
}

// The weights of the corners in a triangle's point nearest to zero. The triangle may have no area.
fn nearest_weights(corners: mat3x3<f32>) -> vec3<f32> {
    let area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    let normal = area / max(magnitude(area), 1e-30);
    let inner = normal * mat3x3(
        cross(corners[1], corners[2] - corners[1]), cross(corners[2], corners[0] - corners[2]), cross(corners[0], corners[1] - corners[0]));
    let shares = vec3(share_of_edge(corners[0], corners[1]), share_of_edge(corners[1], corners[2]), share_of_edge(corners[2], corners[0]));
    let edges = mat3x3(vec3(1.0 - shares.x, shares.x, 0.0), vec3(0.0, 1.0 - shares.y, shares.y), vec3(shares.z, 0.0, 1.0 - shares.z));
    let points = corners * edges;
    let squares = vec3(dot(points[0], points[0]), dot(points[1], points[1]), dot(points[2], points[2]));
    let weights = inner / max(inner.x + inner.y + inner.z, 1e-30);
    let inside = corners * weights;
    // Rounding can put the point of a sliver inside it, and yet further than an edge.
    let is_inside = least(inner) > 0.0 && dot(inside, inside) <= 1.0001 * least(squares);
    return select(edges * greatest_axis(-squares), weights, is_inside);
}

fn first_face(solid: Solid) -> u32 {
    return solid.data + HEADER + 3u * geometry[solid.data].w;
}

fn hull_vertex(solid: Solid, vertex: u32) -> vec3<f32> {
    let group = solid.data + HEADER + 3u * (vertex / 4u);
    return vec4<f32>(vec4(vertex % 4u) == vec4(0u, 1u, 2u, 3u)) * mat3x4(real(group), real(group + 1u), real(group + 2u));
}

// The record of the hull's face that has the greatest `dot(plane, measure)`. A plane is a normal and a distance.
fn best_face(solid: Solid, measure: vec4<f32>) -> u32 {
    let first = first_face(solid);
    let end = first + 2u * geometry[solid.data + 2u].w;
    var best = first;
    var most = -NO_POINT;
    for (var face = first; face < end; face += 2u) {
        let value = dot(real(face), measure);
        best = select(best, face, value > most);
        most = max(most, value);
    }
    return best;
}

// A cylinder's furthest point along a direction, in its own axes.
fn rim_point(half_extents: vec3<f32>, direction: vec3<f32>) -> vec3<f32> {
    return unit_or(direction * vec3(1.0, 0.0, 1.0), vec3(0.0)) * half_extents.x + vec3(0.0, half_extents.y * side(direction.y), 0.0);
}

// The furthest point along a direction, under the piece's skin.
fn support(piece: Piece, direction: vec3<f32>) -> vec3<f32> {
    let solid = piece.solid;
    let local = unrotate(piece.rotation, direction);
    var point = (solid.half_extents - skin_of(solid)) * sides(local);
    if has(solid.flags, HULL) {
        let end = first_face(solid);
        var most = vec4(-NO_POINT);
        var best = mat3x4<f32>();
        for (var group = solid.data + HEADER; group < end; group += 3u) {
            let four = mat3x4(real(group), real(group + 1u), real(group + 2u));
            let is_further = four * local > most;
            best = mat3x4(select(best[0], four[0], is_further), select(best[1], four[1], is_further), select(best[2], four[2], is_further));
            most = max(most, four * local);
        }
        point = select(vec4(greatest_axis(most.xyz), 0.0), vec4(0.0, 0.0, 0.0, 1.0), most.w > greatest(most.xyz)) * best;
    } else if has(solid.flags, MESH) {
        let corners = corners_of_triangle(solid);
        point = corners * greatest_axis(local * corners);
    } else if has(solid.flags, CYLINDER) {
        point = rim_point(solid.half_extents, local);
    }
    return piece.position + rotate(piece.rotation, point);
}

// The record of the hull's face that would touch a plane in a direction, in its own axes: one beside the flattest edge from
// the furthest corner. The face that looks most that way may be far from there.
fn touching_face(solid: Solid, direction: vec3<f32>) -> u32 {
    let top = support(Piece(solid, vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0)), direction);
    var flattest = vec4(0.0, 0.0, 0.0, -NO_POINT);
    for (var group = solid.data + HEADER; group < first_face(solid); group += 3u) {
        let ways = mat3x4(real(group) - top.x, real(group + 1u) - top.y, real(group + 2u) - top.z);
        let lengths = sqrt(ways[0] * ways[0] + ways[1] * ways[1] + ways[2] * ways[2]);
        let slopes = select(vec4(-2.0), ways * direction / max(lengths, vec4(1e-30)), lengths > vec4(1e-5 * length(top)));
        let which = select(vec4(greatest_axis(slopes.xyz), 0.0), vec4(0.0, 0.0, 0.0, 1.0), slopes.w > greatest(slopes.xyz));
        flattest = select(flattest, vec4(which * ways, dot(which, slopes)), dot(which, slopes) > flattest.w);
    }
    return best_face(solid, vec4(direction, 0.0) + vec4(top + 0.5 * flattest.xyz, -1.0) * (HOVER_PENALTY / least(solid.half_extents)));
}

// The normal of the face, or of the straight side, that looks most along a direction.
fn facing_normal(piece: Piece, direction: vec3<f32>) -> vec3<f32> {
    let solid = piece.solid;
    let local = unrotate(piece.rotation, direction);
    var normal = greatest_axis(abs(local)) * sides(local);
    if has(solid.flags, HULL) {
        normal = real(best_face(solid, vec4(local, 0.0))).xyz;
    } else if has(solid.flags, MESH) {
        normal = normal_of_triangle(corners_of_triangle(solid), local);
    } else if has(solid.flags, PLANE) {
        normal = vec3(0.0, 1.0, 0.0);
    } else if has(solid.flags, CYLINDER | CAPSULE) {
        let is_end = has(solid.flags, CYLINDER) && local.y * local.y > 0.5;
        normal = select(unit_or(local * vec3(1.0, 0.0, 1.0), local), vec3(0.0, side(local.y), 0.0), is_end);
    }
    return rotate(piece.rotation, normal);
}
