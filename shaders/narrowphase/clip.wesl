// Clips a face of one box to the outline of a face of another, and keeps up to four corners.
//
// The corners of the overlap are among twelve candidates: the two ends of each incident edge's part inside the outline,
// and the outline's own corners. Three vectors hold them, so nothing is indexed by a variable, which is slow.
// Coordinates are along the reference face's tangents and normal, from the incident body's centre.

import package::common::maths::{greatest_axis, line_through, side, unit_or};
import package::narrowphase::pressure::{Reference, centre_of_pressure};
import package::tuning::{FAR_SIDE_BONUS, HOVER_PENALTY, NO_POINT, SLOP, WORLD_LIMIT};

struct Candidates {
    u: vec4<f32>,
    v: vec4<f32>,
    height: vec4<f32>,
    // Zero, or a huge penalty for a candidate that is not a corner.
    penalty: vec4<f32>,
}

struct Corners {
    points: mat4x3<f32>,
    used: vec4<bool>,
}

var<private> starts: Candidates;
var<private> ends: Candidates;
var<private> outline: Candidates;

fn candidates_of(u: vec4<f32>, v: vec4<f32>, height: vec4<f32>, is_corner: vec4<bool>, highest: f32) -> Candidates {
    let kept = is_corner & (height < vec4(highest));
    let zero = vec4(0.0);
    return Candidates(select(zero, u, kept), select(zero, v, kept), select(zero, height, kept), select(vec4(NO_POINT), zero, kept));
}

fn better(one: vec4<f32>, other: vec4<f32>) -> vec4<f32> {
    return select(one, other, other.w > one.w);
}

fn best_among(among: Candidates, scores: vec4<f32>) -> vec4<f32> {
    let scored = transpose(mat4x4(among.u, among.v, among.height, scores - among.penalty));
    return better(better(scored[0], scored[1]), better(scored[2], scored[3]));
}

// The candidate with the highest score, and that score. The columns are for the starts, the ends and the outline.
fn best(scores: mat3x4<f32>) -> vec4<f32> {
    return better(better(best_among(starts, scores[0]), best_among(ends, scores[1])), best_among(outline, scores[2]));
}

// A slight slope settles ties between points of a flat face the same way at every step.
fn slope_of(among: Candidates) -> vec4<f32> {
    return 8e-4 * among.u + 5e-4 * among.v;
}

// The points kept so far, as far as the choice of the next needs them.
struct Hull {
    // With one point: that point, and the unit direction from it to the centre of pressure.
    origin: vec2<f32>,
    aim: vec2<f32>,
    // With more: the lines round them, each as its outward normal and its distance.
    lines: mat3x3<f32>,
    // What a point gains by lying beyond the first line. The load lies near that, and must have room on both sides.
    bonus: f32,
    // The height of the first point.
    level: f32,
    size: f32,
}

fn distances(among: Candidates, point: vec2<f32>) -> vec4<f32> {
    let u = among.u - point.x;
    let v = among.v - point.y;
    return sqrt(u * u + v * v);
}

fn widening_scores(among: Candidates, hull: Hull, has_lines: bool) -> vec4<f32> {
    var widening: vec4<f32>;
    var scores: vec4<f32>;
    if has_lines {
        let beyond = mat3x4(among.u, among.v, vec4(1.0)) * hull.lines;
        widening = max(max(beyond[0], beyond[1]), beyond[2]);
        scores = widening + select(vec4(0.0), vec4(hull.bonus), beyond[0] > vec4(SLOP * hull.size)) - HOVER_PENALTY * (among.height - hull.level);
    } else {
        widening = distances(among, hull.origin);
        scores = hull.size * (mat2x4(among.u - hull.origin.x, among.v - hull.origin.y) * hull.aim) / max(widening, vec4(1e-20));
    }
    return select(vec4(-NO_POINT), scores - slope_of(among), widening > vec4(SLOP * hull.size));
}

fn widest(hull: Hull, has_lines: bool) -> vec4<f32> {
    return best(mat3x4(widening_scores(starts, hull, has_lines), widening_scores(ends, hull, has_lines), widening_scores(outline, hull, has_lines)));
}

// The corner nearest to the centre of pressure, the one most in line beyond that, and then two that each widen the
// manifold the most, deep ones first. Leaving out a corner that carries load would make a pile chatter.
fn reduce(pressure: vec2<f32>, size: f32) -> Corners {
    let first = best(mat3x4(slope_of(starts) - distances(starts, pressure), slope_of(ends) - distances(ends, pressure), slope_of(outline) - distances(outline, pressure)));
    var hull = Hull(first.xy, unit_or(vec3(pressure - first.xy, 0.0), vec3(0.0)).xy, mat3x3<f32>(), 0.0, first.z, size);
    let second = widest(hull, false);
    let line = line_through(first.xy, second.xy);
    hull.lines = mat3x3(line, -line, line);
    let third = widest(hull, true);
    let outward = -side(dot(line, vec3(third.xy, 1.0)));
    hull.lines = mat3x3(line, line_through(second.xy, third.xy), line_through(third.xy, first.xy)) * outward;
    hull.bonus = FAR_SIDE_BONUS * distance(first.xy, second.xy);
    let fourth = widest(hull, true);
    let scores = vec4(first.w, second.w, min(second.w, third.w), min(min(second.w, third.w), fourth.w));
    return Corners(mat4x3(first.xyz, second.xyz, third.xyz, fourth.xyz), scores > vec4(-0.5 * NO_POINT));
}

// `half_sides` are the incident box's half sides as vectors. The outline runs from `low` to `high`. Corners that are
// `reach` or more above it are left out.
fn clip(half_sides: mat3x3<f32>, facing: vec3<f32>, low: vec2<f32>, high: vec2<f32>, face_height: f32, reach: f32, size: f32, reference: Reference) -> Corners {
    let highest = face_height + reach;
    let axis = greatest_axis(abs(facing));
    let middle = -side(dot(facing, axis)) * (half_sides * axis);
    let one = half_sides * axis.zxy;
    let other = half_sides * axis.yzx;
    let first_signs = vec4(1.0, -1.0, -1.0, 1.0);
    let second_signs = vec4(1.0, 1.0, -1.0, -1.0);
    let u = middle.x + first_signs * one.x + second_signs * other.x;
    let v = middle.y + first_signs * one.y + second_signs * other.y;
    let height = middle.z + first_signs * one.z + second_signs * other.z;

    // Liang and Barsky's clipper, on the four edges at once.
    let du = u.yzwx - u;
    let dv = v.yzwx - v;
    let rise = height.yzwx - height;
    let per_u = 1.0 / select(du, vec4(1e-20), abs(du) < vec4(1e-20));
    let per_v = 1.0 / select(dv, vec4(1e-20), abs(dv) < vec4(1e-20));
    let at_low_u = (low.x - u) * per_u;
    let at_high_u = (high.x - u) * per_u;
    let at_low_v = (low.y - v) * per_v;
    let at_high_v = (high.y - v) * per_v;
    let enter = max(max(min(at_low_u, at_high_u), min(at_low_v, at_high_v)), vec4(0.0));
    let leave = min(min(max(at_low_u, at_high_u), max(at_low_v, at_high_v)), vec4(1.0));
    starts = candidates_of(u + enter * du, v + enter * dv, height + enter * rise, enter <= leave, highest);
    ends = candidates_of(u + leave * du, v + leave * dv, height + leave * rise, enter <= leave, highest);

    let outline_u = vec4(high.x, low.x, low.x, high.x);
    let outline_v = vec4(high.y, high.y, low.y, low.y);
    let per_area = 1.0 / (one.x * other.y - one.y * other.x);
    let along_one = ((outline_u - middle.x) * other.y - (outline_v - middle.y) * other.x) * per_area;
    let along_other = ((outline_v - middle.y) * one.x - (outline_u - middle.x) * one.y) * per_area;
    let is_covered = max(abs(along_one), abs(along_other)) <= vec4(1.0);
    outline = candidates_of(outline_u, outline_v, middle.z + along_one * one.z + along_other * other.z, is_covered, highest);

    let slope = vec2(one.z * other.y - other.z * one.y, other.z * one.x - one.z * other.x) * per_area;
    let gap = middle.z - dot(slope, middle.xy) - face_height;
    let pressure = size * centre_of_pressure(half_sides * (1.0 / size), reference, gap / size, slope);
    // Rounding leaves no sense in it for a box thousands of times as long as it is thick, which must not cost the
    // contact.
    return reduce(select(vec2(0.0), pressure, all(abs(pressure) < vec2(WORLD_LIMIT))), size);
}
