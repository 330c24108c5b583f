// For each pair of a box with a box or a plane: the separating axis test (SAT) over the step's motion, then clipping.
// The work is done in the second body's axes.

import package::buffers::read::{bodies, pairs, plan, states};
import package::common::maths::{axes_of, compose, conjugate, greatest, greatest_axis, has, side, sides};
import package::common::threads::{Thread, item};
import package::constants::{PLANE, WORKGROUP};
import package::narrowphase::approach::{reach_along, whip_along};
import package::narrowphase::clip::clip;
import package::narrowphase::in_order::approach_of;
import package::narrowphase::manifold::add_manifold;
import package::narrowphase::pressure::Reference;
import package::tuning::{NO_POINT, SLOP};

struct Axis {
    // Towards the first body.
    normal: vec3<f32>,
    // 2 if the bodies stay apart along it for the whole step, 1 if they close along it, 0 if they overlap already.
    rank: f32,
    // Orders axes of one rank: the least gap, or for one that closes the time at which it does.
    merit: f32,
    // The share of the path after which its gap is closed; zero unless its rank is 1.
    time: f32,
}

struct Boxes {
    // The first body's axes.
    axes: mat3x3<f32>,
    first_half: vec3<f32>,
    second_half: vec3<f32>,
    between: vec3<f32>,
    drift: vec3<f32>,
    slop: f32,
}

var<private> chosen: Axis;
// When the first axis opens again, on the other side.
var<private> parting_time: f32;

// `handicap` is taken off the gap for ranking, so that near ties go to the axis that gives the steadier manifold.
fn consider(boxes: Boxes, normal: vec3<f32>, handicap: f32) {
    let width = dot(boxes.first_half, abs(normal * boxes.axes)) + dot(boxes.second_half, abs(normal));
    let distance = dot(normal, boxes.between);
    let change = dot(normal, boxes.drift);
    let pace = 1.0 / max(abs(change), 1e-20);
    parting_time = min(parting_time, select((width + boxes.slop - distance * side(change)) * pace, NO_POINT, change == 0.0));

    let gap = distance - width;
    let start = gap - handicap;
    let is_apart = start >= -boxes.slop;
    let closes = is_apart && start + change < -boxes.slop;
    let rank = select(select(0.0, 2.0, is_apart), 1.0, closes);
    let merit = select(start + select(0.0, min(change, 0.0), is_apart), (start + boxes.slop) * pace, closes);
    if rank > chosen.rank || (rank == chosen.rank && merit > chosen.merit) {
        chosen = Axis(normal, rank, merit, select(0.0, saturate(gap * pace), closes));
    }
}

fn consider_direction(boxes: Boxes, direction: vec3<f32>, handicap: f32) {
    consider(boxes, direction * side(dot(direction, boxes.between)), handicap);
}

fn consider_edges(boxes: Boxes, direction: vec3<f32>) {
    if dot(direction, direction) > 1e-5 {
        consider_direction(boxes, normalize(direction), boxes.slop);
    }
}

fn consider_edges_of(boxes: Boxes, edge: vec3<f32>) {
    consider_edges(boxes, vec3(0.0, edge.z, -edge.y));
    consider_edges(boxes, vec3(-edge.z, 0.0, edge.x));
    consider_edges(boxes, vec3(edge.y, -edge.x, 0.0));
}

// The axis that stays apart the widest; failing that the one that closes last; failing that the shallowest overlap.
fn choose_axis(boxes: Boxes) {
    consider_direction(boxes, vec3(1.0, 0.0, 0.0), 0.0);
    consider_direction(boxes, vec3(0.0, 1.0, 0.0), 0.0);
    consider_direction(boxes, vec3(0.0, 0.0, 1.0), 0.0);
    consider_direction(boxes, boxes.axes[0], 0.2 * boxes.slop);
    consider_direction(boxes, boxes.axes[1], 0.2 * boxes.slop);
    consider_direction(boxes, boxes.axes[2], 0.2 * boxes.slop);
    consider_edges_of(boxes, boxes.axes[0]);
    consider_edges_of(boxes, boxes.axes[1]);
    consider_edges_of(boxes, boxes.axes[2]);
}

struct Touch {
    arms: mat4x3<f32>,
    gaps: vec4<f32>,
}

// The overlap, seen along the normal, of the two faces that look most along it. For crossed edges that gives the
// crossing and the points that would touch next, so no point is lost when an edge's axis takes over from a face's.
fn overlap_of_faces(boxes: Boxes, between: vec3<f32>, reach: f32, size: f32, is_plane: bool, first_share: f32) -> Touch {
    let identity = mat3x3(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    var reference_axes = identity;
    var reference_half = boxes.second_half;
    var incident_axes = boxes.axes;
    var incident_half = boxes.first_half;
    var sense = 1.0;
    if greatest(abs(chosen.normal * boxes.axes)) > greatest(abs(chosen.normal)) + 1e-4 {
        reference_axes = boxes.axes;
        reference_half = boxes.first_half;
        incident_axes = identity;
        incident_half = boxes.second_half;
        sense = -1.0;
    }
    let outward = sense * chosen.normal;
    let alignment = outward * reference_axes;
    let face = greatest_axis(abs(alignment));
    let face_axis = reference_axes * face;
    let face_centre = face_axis * dot(face, reference_half * sides(alignment));

    // A point is so far along each tangent of the reference face, and so far along the normal. `measure` finds how far.
    let basis = mat3x3(reference_axes * face.zxy, reference_axes * face.yzx, outward);
    let rise = face_axis / dot(alignment, face);
    let measure = mat3x3(basis[0] - rise * dot(alignment, face.zxy), basis[1] - rise * dot(alignment, face.yzx), rise);
    let centre = (sense * between - face_centre) * measure;
    let limits = select(vec2(dot(reference_half, face.zxy), dot(reference_half, face.yzx)), vec2(NO_POINT), is_plane);
    let incident = transpose(measure) * incident_axes;
    let half_sides = mat3x3(incident[0] * incident_half.x, incident[1] * incident_half.y, incident[2] * incident_half.z);
    let half = max(reference_half * mat3x3(face.zxy, face.yzx, face) / size, vec3(1.0));
    let reference = Reference(half, -centre.xy / size, select(1.0 - first_share, first_share, sense < 0.0));
    let corners = clip(half_sides, outward * incident_axes, -limits - centre.xy, limits - centre.xy, -centre.z, reach, size, reference);

    let found = transpose(corners.points);
    var arms = basis * corners.points;
    if sense < 0.0 {
        // Those are on the second body: move them across to the first one's face.
        let on_face = transpose(mat3x4(found[0] + centre.x, found[1] + centre.y, vec4(1.0)));
        arms = mat3x3(basis[0], basis[1], face_centre) * on_face;
    }
    return Touch(arms, select(vec4(NO_POINT), centre.z + found[2], corners.used));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.box_pairs.count {
        return;
    }
    let approach = approach_of(pairs[index]);
    let rotation = states[approach.slots.y].rotation;
    let to_world = axes_of(rotation);
    let axes = axes_of(compose(conjugate(rotation), states[approach.slots.x].rotation));
    let halves = mat2x3(approach.first.half_extents, approach.second.half_extents);
    let boxes = Boxes(axes, halves[0], halves[1], approach.between * to_world, approach.drift * to_world, SLOP * approach.size);

    let is_plane = has(approach.second.flags, PLANE);
    chosen.rank = -1.0;
    parting_time = NO_POINT;
    if is_plane {
        consider(boxes, vec3(0.0, 1.0, 0.0), 0.0);
    } else {
        choose_axis(boxes);
    }
    let normal = to_world * chosen.normal;
    let reach = reach_along(approach, normal) + chosen.time * dot(chosen.normal, boxes.drift);
    let passes_by = chosen.rank == 1.0 && chosen.time > parting_time;
    if passes_by || (chosen.rank == 2.0 && chosen.merit >= reach) {
        return;
    }

    let between = boxes.between + chosen.time * boxes.drift;
    let inverse_masses = vec2(bodies[approach.slots.x].inverse_mass, bodies[approach.slots.y].inverse_mass);
    let widest = reach + whip_along(approach, normal);
    let touch = overlap_of_faces(boxes, between, widest, approach.size, is_plane, inverse_masses.x / (inverse_masses.x + inverse_masses.y));
    if any(touch.gaps < vec4(reach)) {
        add_manifold(approach, normal, chosen.time, to_world * touch.arms, touch.gaps, vec4(0.0));
    }
}
