//! A box against a box or a plane: separating axes over the step's motion, then clipping.

use glam::{DMat3, DVec2, DVec3};

use super::body::Body;
use super::contacts::{Approach, Point, Touch};
use crate::model::Shape;
use crate::model::tuning::SLOP;

#[derive(Clone, Copy)]
enum Feature {
    FaceOfSecond(usize),
    FaceOfFirst(usize),
    Edges(usize, usize),
}

#[derive(Clone, Copy)]
struct Axis {
    feature: Feature,
    /// Towards the first body.
    normal: DVec3,
    /// 2 if the bodies stay apart along it for the whole step, 1 if they close along it, 0 if they overlap already.
    rank: u8,
    /// Orders axes of one rank: the least gap, or for one that closes the time at which it does.
    merit: f64,
    /// The share of the step after which its gap is closed; zero unless its rank is 1.
    time: f64,
}

fn axes(body: &Body) -> [DVec3; 3] {
    let matrix = DMat3::from_quat(body.rotation);
    [matrix.x_axis, matrix.y_axis, matrix.z_axis]
}

fn side(value: f64) -> f64 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

pub fn touch(approach: &Approach<'_>) -> Option<Touch> {
    let axis = if *approach.second.shape() == Shape::Plane { plane_axis(approach) } else { best_axis(approach)? };
    let (normal, time) = (axis.normal, axis.time);
    let between = approach.between + time * approach.drift;
    let reach = approach.reach(normal) + time * normal.dot(approach.drift);
    let points = match axis.feature {
        Feature::FaceOfSecond(face) => {
            clip(approach.second, face, normal, approach.first, between, reach, approach.size)
        }
        Feature::FaceOfFirst(face) => {
            let on_second = clip(approach.first, face, -normal, approach.second, -between, reach, approach.size);
            let across = |point: Point| Point { arm: point.arm - between + normal * point.separation, ..point };
            on_second.into_iter().map(across).collect()
        }
        Feature::Edges(first, second) => Some(crossing(approach, [first, second], normal, between))
            .filter(|point| point.separation < reach)
            .into_iter()
            .collect(),
    };
    (!points.is_empty()).then_some(Touch { normal, time, points })
}

fn plane_axis(approach: &Approach<'_>) -> Axis {
    let normal = approach.second.rotation * DVec3::Y;
    let gap = normal.dot(approach.between) - approach.first.support(normal);
    rate_axis(Feature::FaceOfSecond(1), normal, gap, normal.dot(approach.drift), SLOP * approach.size, 0.0)
}

/// `handicap` is taken off the gap for ranking, so that near ties go to the axis that gives the steadier manifold.
fn rate_axis(feature: Feature, normal: DVec3, gap: f64, change: f64, slop: f64, handicap: f64) -> Axis {
    let start = gap - handicap;
    let (rank, merit, time) = if start < -slop {
        (0, start, 0.0)
    } else if start + change >= -slop {
        (2, start + change.min(0.0), 0.0)
    } else {
        (1, (start + slop) / -change, (gap / -change).clamp(0.0, 1.0))
    };
    Axis { feature, normal, rank, merit, time }
}

/// The axis that stays apart the widest; failing that the one that closes last; failing that the shallowest overlap.
/// `None` if the boxes pass each other: one axis opens again before the last has closed.
fn best_axis(approach: &Approach<'_>) -> Option<Axis> {
    let (first, second) = (axes(approach.first), axes(approach.second));
    let slop = SLOP * approach.size;
    let faces = (0..3).map(|index| (Feature::FaceOfSecond(index), second[index], 0.0));
    let faces = faces.chain((0..3).map(|index| (Feature::FaceOfFirst(index), first[index], 0.2 * slop)));
    let edges =
        (0..9).map(|index| (Feature::Edges(index / 3, index % 3), first[index / 3].cross(second[index % 3]), slop));

    let (mut best, mut parting_time) = (None::<Axis>, f64::INFINITY);
    for (feature, direction, handicap) in faces.chain(edges).filter(|axis| axis.1.length_squared() > 1e-5) {
        let normal = direction.normalize() * side(direction.dot(approach.between));
        let width = approach.first.support(normal) + approach.second.support(normal);
        let (distance, change) = (normal.dot(approach.between), normal.dot(approach.drift));
        if change != 0.0 {
            parting_time = parting_time.min((width + slop - distance * side(change)) / change.abs());
        }
        let axis = rate_axis(feature, normal, distance - width, change, slop, handicap);
        if best.is_none_or(|best| (axis.rank, axis.merit) > (best.rank, best.merit)) {
            best = Some(axis);
        }
    }
    best.filter(|best| best.rank != 1 || best.time <= parting_time)
}

/// Where two edges cross, on the first body's.
fn crossing(approach: &Approach<'_>, edges: [usize; 2], normal: DVec3, between: DVec3) -> Point {
    let edge_middle = |body: &Body, edge: usize, outward: DVec3| -> DVec3 {
        let (axes, half) = (axes(body), body.half_extents());
        (0..3)
            .filter(|&index| index != edge)
            .map(|index| axes[index] * half[index] * side(axes[index].dot(outward)))
            .sum()
    };
    let middle = edge_middle(approach.first, edges[0], -normal);
    let apart = between + middle - edge_middle(approach.second, edges[1], normal);
    let (along, other) = (axes(approach.first)[edges[0]], axes(approach.second)[edges[1]]);
    let across = other.cross(normal);
    let limit = approach.first.half_extents()[edges[0]];
    let slide = (-apart.dot(across) / along.dot(across)).clamp(-limit, limit);
    Point { arm: middle + along * slide, separation: normal.dot(apart) }
}

/// Clips the face of `incident` that looks most against `outward` to the outline of a face of `reference`, and keeps up
/// to four corners with gaps below `reach`. `between` leads from the reference to the incident body, where arms start.
fn clip(
    reference: &Body,
    face: usize,
    outward: DVec3,
    incident: &Body,
    between: DVec3,
    reach: f64,
    size: f64,
) -> Vec<Point> {
    let (incident_axes, half) = (axes(incident), incident.half_extents());
    let facing = DVec3::from(incident_axes.map(|axis| axis.dot(outward)));
    let index = facing.abs().max_position();
    let middle = -incident_axes[index] * half[index] * side(facing[index]);
    let [one, other] = [1, 2].map(|next| incident_axes[(index + next) % 3] * half[(index + next) % 3]);
    let mut outline = vec![middle + one + other, middle - one + other, middle - one - other, middle + one - other];

    let sides = [1, 2].map(|next| (face + next) % 3);
    let tangents = sides.map(|index| axes(reference)[index]);
    if *reference.shape() != Shape::Plane {
        for (tangent, limit) in tangents.into_iter().zip(sides.map(|index| reference.half_extents()[index])) {
            for direction in [tangent, -tangent] {
                outline = keep_inside(&outline, |arm| direction.dot(arm + between) - limit);
            }
        }
    }
    let height = outward.dot(between) - reference.half_extents()[face];
    let points = outline.into_iter().map(|arm| Point { arm, separation: height + outward.dot(arm) });
    let flat = |point: &Point| DVec2::from(tangents.map(|tangent| tangent.dot(point.arm)));
    reduce(&points.filter(|point| point.separation < reach).collect::<Vec<_>>(), flat, size)
}

/// One pass of Sutherland and Hodgman's clipper: the part of a polygon where `excess` is not positive.
fn keep_inside(polygon: &[DVec3], excess: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(8);
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let (start, end) = (excess(from), excess(to));
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

/// The deepest point, the one furthest from it, and the furthest on each side of the line between them.
fn reduce(points: &[Point], flat: impl Fn(&Point) -> DVec2, size: f64) -> Vec<Point> {
    let best =
        |score: &dyn Fn(&Point) -> f64| points.iter().copied().max_by(|one, other| score(one).total_cmp(&score(other)));
    // A slight slope settles ties between points of a flat face the same way at every step.
    let slope = |point: &Point| flat(point).dot(DVec2::new(8e-4, 5e-4));
    let Some(deepest) = best(&|point| slope(point) - point.separation) else { return Vec::new() };
    let from_deepest = |point: &Point| flat(point) - flat(&deepest);
    let furthest = best(&|point| from_deepest(point).length() - slope(point)).unwrap_or(deepest);
    let mut kept = vec![deepest];
    if from_deepest(&furthest).length() > SLOP * size {
        kept.push(furthest);
        let line = from_deepest(&furthest).normalize();
        for sign in [1.0, -1.0] {
            let aside = |point: &Point| sign * line.perp_dot(from_deepest(point));
            kept.extend(best(&|point| aside(point) + slope(point)).filter(|point| aside(point) > SLOP * size));
        }
    }
    kept
}
