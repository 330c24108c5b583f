// Clips a face of one box to the outline of a face of another, and keeps up to four corners.
//
// The corners of the overlap are among twelve candidates: the two ends of each incident edge's part inside the outline,
// and the outline's own corners. Three vectors hold them, so nothing is indexed by a variable, which is slow.
// Coordinates are along the reference face's tangents and normal, from the incident body's centre.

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

// The score is linear in the coordinates, plus `spread` times the distance from `origin` within the face.
fn best_among(among: Candidates, gradient: vec3<f32>, origin: vec2<f32>, spread: f32) -> vec4<f32> {
    let u = among.u - origin.x;
    let v = among.v - origin.y;
    let score = gradient.x * u + gradient.y * v + gradient.z * among.height + spread * sqrt(u * u + v * v) - among.penalty;
    let scored = transpose(mat4x4(among.u, among.v, among.height, score));
    return better(better(scored[0], scored[1]), better(scored[2], scored[3]));
}

fn best(gradient: vec3<f32>, origin: vec2<f32>, spread: f32) -> vec4<f32> {
    let on_edges = better(best_among(starts, gradient, origin, spread), best_among(ends, gradient, origin, spread));
    return better(on_edges, best_among(outline, gradient, origin, spread));
}

// `half_sides` are the incident box's half sides as vectors. The outline runs from `low` to `high`. Corners at `highest` or
// above are left out.
fn clip(half_sides: mat3x3<f32>, facing: vec3<f32>, low: vec2<f32>, high: vec2<f32>, highest: f32, size: f32) -> Corners {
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

    // The deepest point, the one furthest from it, and the furthest on each side of the line between them. A slight
    // slope settles ties between points of a flat face the same way at every step.
    let slope = vec2(8e-4, 5e-4);
    let deepest = best(vec3(slope, -1.0), vec2(0.0), 0.0);
    let furthest = best(vec3(-slope, 0.0), deepest.xy, 1.0);
    let span = distance(furthest.xy, deepest.xy);
    let aside = vec2(deepest.y - furthest.y, furthest.x - deepest.x) / max(span, 1e-20);
    let left = best(vec3(slope + aside, 0.0), deepest.xy, 0.0);
    let right = best(vec3(slope - aside, 0.0), deepest.xy, 0.0);
    let exists = deepest.w > -0.5 * NO_POINT;
    let extents = vec3(span, dot(aside, left.xy - deepest.xy), dot(aside, deepest.xy - right.xy));
    let is_wide = min(extents, vec3(span)) > vec3(SLOP * size);
    return Corners(mat4x3(deepest.xyz, furthest.xyz, left.xyz, right.xyz), vec4(exists, is_wide & vec3(exists)));
}
