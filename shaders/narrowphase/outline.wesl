// The points at which two convex pieces touch: the overlap, seen along the normal, of the face or the straight side
// that each turns to the other. Coordinates are along two tangents and the normal.

import package::buffers::read::geometry;
import package::common::maths::{greatest, greatest_axis, has, line_through, rotate, side, sides, unit_or, unrotate};
import package::constants::{BOX, CAPSULE, CYLINDER, HULL, MESH, PLANE};
import package::shapes::pieces::{Piece, facing_normal, hull_vertex, real, share_of_edge, touching_face};
import package::shapes::solid::skin_of;
import package::tuning::{FACE_CORNERS, FAR_SIDE_BONUS, HOVER_PENALTY, NO_POINT, SLOP};

struct Outline {
    // 2 for a straight side, and 0 for a plane, which has no edges.
    count: u32,
    normal: vec3<f32>,
}

// The first piece's corners, and then the second's.
var<private> outlines: array<vec3<f32>, 2u * FACE_CORNERS>;
// Each is a point on the first piece and its gap.
var<private> candidates: array<vec4<f32>, 3u * FACE_CORNERS + 1u>;
var<private> candidate_count: u32;

fn trace_outline(piece: Piece, direction: vec3<f32>, basis: mat3x3<f32>, start: u32) -> Outline {
    let solid = piece.solid;
    let half = solid.half_extents;
    let asked = unrotate(piece.rotation, direction);
    var normal: vec3<f32>;
    var face = vec4(0u);
    if has(solid.flags, HULL) {
        let record = touching_face(solid, asked);
        normal = rotate(piece.rotation, real(record).xyz);
        face = geometry[record + 1u];
    } else {
        normal = facing_normal(piece, direction);
    }
    let local = unrotate(piece.rotation, normal);
    let is_end = has(solid.flags, CYLINDER) && abs(local.y) > 0.5;
    let axis = greatest_axis(abs(local));
    // A cylinder's end starts from its deepest point, unless it lies flat.
    let rim = half.x * unit_or(vec3(asked.x, 0.0, asked.z) + vec3(1e-4, 0.0, 0.0), vec3(1.0, 0.0, 0.0));
    var count = select(select(2u, FACE_CORNERS, is_end), 4u, has(solid.flags, BOX));
    count = select(count, face.z, has(solid.flags, HULL));
    count = select(select(count, 3u, has(solid.flags, MESH)), 1u, has(solid.flags, PLANE));
    var spoke = rim;
    for (var index = 0u; index < count; index++) {
        let signs = vec2(select(1.0, -1.0, index == 1u || index == 2u), select(1.0, -1.0, index >= 2u));
        var corner = half * (axis * sides(local) + axis.zxy * signs.x + axis.yzx * signs.y);
        if has(solid.flags, HULL) {
            corner = hull_vertex(solid, (select(face.x, face.y, index >= 4u) >> (8u * (index % 4u))) & 255u);
        } else if has(solid.flags, MESH) {
            corner = solid.edges * vec2<f32>(vec2(index) == vec2(1u, 2u));
        } else if is_end {
            corner = spoke + vec3(0.0, half.y * side(local.y), 0.0);
            spoke = 0.70710678 * vec3(spoke.x - spoke.z, 0.0, spoke.x + spoke.z);
        } else if has(solid.flags, CYLINDER | CAPSULE) {
            corner = select(local, asked, has(solid.flags, CAPSULE)) * half.x + vec3(0.0, signs.x * (half.y - skin_of(solid)), 0.0);
        }
        outlines[start + index] = (piece.position + rotate(piece.rotation, corner)) * basis;
    }
    return Outline(select(count, 0u, has(solid.flags, PLANE)), normal * basis);
}

// The line of one edge, as its outward normal and its distance. A straight side has a line across each end.
fn edge_line(start: u32, count: u32, index: u32) -> vec3<f32> {
    let corner = outlines[start + index].xy;
    let edge = outlines[start + (index + 1u) % count].xy - corner;
    var outward = -edge;
    if count > 2u {
        outward = vec2(edge.y, -edge.x);
        outward *= -side(dot(outward, outlines[start + (index + 2u) % count].xy - corner));
    }
    return vec3(outward, -dot(outward, corner));
}

fn height_on(outline: Outline, start: u32, place: vec2<f32>) -> f32 {
    let corner = outlines[start];
    return corner.z - dot(outline.normal.xy, place - corner.xy) / (side(outline.normal.z) * max(abs(outline.normal.z), 1e-3));
}

fn add_candidate(place: vec2<f32>, first_height: f32, second_height: f32, reach: f32) {
    if first_height - second_height < reach {
        candidates[candidate_count] = vec4(place, first_height, first_height - second_height);
        candidate_count++;
    }
}

// Fills the candidates, and gives the number of corners in the first piece's outline.
fn overlap_outlines(first: Piece, second: Piece, basis: mat3x3<f32>, reach: f32) -> u32 {
    var own: Outline;
    var other: Outline;
    for (var which = 0u; which < 2u; which++) {
        own = other;
        var piece = first;
        if which == 1u {
            piece = second;
        }
        other = trace_outline(piece, basis[2] * (2.0 * f32(which) - 1.0), basis, which * FACE_CORNERS);
    }
    // The edges of one outline are cut by the other. A straight side is the one that is cut.
    let is_swapped = other.count == 2u && own.count > 2u;
    let cut = select(vec2(0u, own.count), vec2(FACE_CORNERS, 2u), is_swapped);
    let cutter_start = FACE_CORNERS - cut.x;
    var cutter = other;
    if is_swapped {
        cutter = own;
    }
    var curvature = 0.0;
    let along = unit_or(outlines[FACE_CORNERS + 1u] - outlines[FACE_CORNERS], basis[2]);
    if cutter.count == 2u {
        // Two round sides touch along a line only if they are parallel.
        if length(cross(along, unit_or(outlines[1] - outlines[0], vec3(0.0, 0.0, 1.0)))) > 0.05 || abs(along.z) > 0.3 {
            return own.count;
        }
        curvature = 0.5 / (first.solid.half_extents.x + second.solid.half_extents.x);
    }

    for (var edge = 0u; edge < select(cut.y, 1u, cut.y == 2u); edge++) {
        let start = outlines[cut.x + edge];
        let end = outlines[cut.x + (edge + 1u) % cut.y];
        var span = vec2(0.0, 1.0);
        for (var index = 0u; index < cutter.count; index++) {
            let line = edge_line(cutter_start, cutter.count, index);
            let beyond = vec2(dot(line, vec3(start.xy, 1.0)), dot(line, vec3(end.xy, 1.0)));
            let crossing = beyond.x / select(beyond.x - beyond.y, 1.0, beyond.x == beyond.y);
            span.x = max(span.x, select(0.0, select(crossing, 2.0, beyond.y > 0.0), beyond.x > 0.0));
            span.y = min(span.y, select(1.0, crossing, beyond.y > 0.0 && beyond.x <= 0.0));
        }
        for (var which = 0u; which < 2u && span.x <= span.y; which++) {
            let point = mix(start, end, select(span.x, span.y, which == 1u));
            let aside = cross(along, point - outlines[FACE_CORNERS]).z;
            let height = height_on(cutter, cutter_start, point.xy) - curvature * aside * aside;
            add_candidate(point.xy, select(point.z, height, is_swapped), select(height, point.z, is_swapped), reach);
        }
    }
    for (var corner = 0u; corner < select(0u, other.count, own.count > 2u && !is_swapped); corner++) {
        let point = outlines[FACE_CORNERS + corner];
        var is_inside = true;
        for (var index = 0u; index < own.count; index++) {
            is_inside = is_inside && dot(edge_line(0u, own.count, index), vec3(point.xy, 1.0)) <= 0.0;
        }
        if is_inside {
            add_candidate(point.xy, height_on(own, 0u, point.xy), point.z, reach);
        }
    }
    return own.count;
}

// The nearest point of the first piece's straight side. One a hair off that line would rise and fall as the body spins.
fn on_first_side(point: vec3<f32>) -> vec3<f32> {
    return mix(outlines[0], outlines[1], share_of_edge(outlines[0] - point, outlines[1] - point));
}

// A slight slope settles ties between points of a flat face the same way at every step.
fn slope_at(point: vec4<f32>) -> f32 {
    return dot(point.xy, vec2(8e-4, 5e-4));
}

// The whole slope would hide which point a load has pressed deepest.
fn merit_of(point: vec4<f32>) -> f32 {
    return 0.1 * slope_at(point) - point.w;
}

// The deepest candidate, and then three that each widen the manifold the most, deep ones first. Those within `band` of
// the deepest count as equally deep. Those not in use have the gap `NO_POINT`.
fn keep_four(size: f32, band: f32) -> mat4x4<f32> {
    let unused = vec4(0.0, 0.0, 0.0, NO_POINT);
    var kept = mat4x4(unused, unused, unused, unused);
    var lines: mat3x3<f32>;
    for (var count = 0u; count < 4u; count++) {
        var best = unused;
        var most = -NO_POINT;
        for (var index = 0u; index < candidate_count; index++) {
            let point = candidates[index];
            let slope = slope_at(point);
            let widening = select(greatest(vec3(point.xy, 1.0) * lines), distance(point.xy, kept[0].xy), count == 1u);
            // The load lies near the line between the first two, and must have room on both sides of it.
            let is_far_side = count == 3u && dot(vec3(point.xy, 1.0), lines[0]) > SLOP * size;
            let bonus = select(0.0, FAR_SIDE_BONUS * distance(kept[0].xy, kept[1].xy), is_far_side);
            let height = point.w - kept[0].w;
            let score = select(widening + bonus - HOVER_PENALTY * (height - clamp(height, 0.0, band)) - slope, merit_of(point), count == 0u);
            if score > most && (count == 0u || widening > SLOP * size) {
                most = score;
                best = point;
            }
        }
        if best.w >= NO_POINT {
            break;
        }
        kept[count] = best;
        let line = line_through(kept[0].xy, kept[1].xy);
        lines = mat3x3(line, -line, line);
        if count == 2u {
            lines = mat3x3(line, line_through(kept[1].xy, best.xy), line_through(best.xy, kept[0].xy)) * -side(dot(line, vec3(best.xy, 1.0)));
        }
    }
    // The iterations converge sooner with the deep ones first.
    for (var swap = 0u; swap < 3u; swap++) {
        let at = 1u + swap % 2u;
        let pair = mat2x4(kept[at], kept[at + 1u]);
        if band > 0.0 && merit_of(pair[1]) > merit_of(pair[0]) {
            kept[at] = pair[1];
            kept[at + 1u] = pair[0];
        }
    }
    return kept;
}
