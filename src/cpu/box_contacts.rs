//! A box against a box or a plane: separating axes over the step's motion, then clipping.

use glam::{DMat2, DMat3, DVec2, DVec3};

use super::approach::{Approach, Point, Touch};
use super::body::Body;
use super::pieces::side;
use crate::model::Shape;
use crate::model::tuning::{FAR_SIDE_BONUS, HOVER_PENALTY, PRESSURE_REACH, SLOP};

#[derive(Clone, Copy)]
struct Axis {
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

pub fn touch(approach: &Approach<'_>) -> Option<Touch> {
    let axis = if *approach.second.shape() == Shape::Plane { plane_axis(approach) } else { best_axis(approach)? };
    let (normal, time) = (axis.normal, axis.time);
    let between = approach.between + time * approach.drift;
    let reach = approach.reach(normal) + time * normal.dot(approach.drift);
    let widest = reach + approach.whip(normal);
    let alignment = |body: &Body| (body.rotation.inverse() * normal).abs().max_element();
    let points: Vec<_> = if alignment(approach.first) > alignment(approach.second) + 1e-4 {
        let on_second = clip(approach.first, -normal, approach.second, -between, widest, approach.size);
        let across = |point: Point| Point { arm: point.arm - between + normal * point.separation, ..point };
        on_second.into_iter().map(across).collect()
    } else {
        clip(approach.second, normal, approach.first, between, widest, approach.size)
    };
    points.iter().any(|point| point.separation < reach).then_some(Touch { normal, time, points })
}

fn plane_axis(approach: &Approach<'_>) -> Axis {
    let normal = approach.second.rotation * DVec3::Y;
    let gap = normal.dot(approach.between) - approach.first.support(normal);
    rate_axis(normal, gap, normal.dot(approach.drift), SLOP * approach.size, 0.0)
}

/// `handicap` is taken off the gap for ranking, so that near ties go to the axis that gives the steadier manifold.
fn rate_axis(normal: DVec3, gap: f64, change: f64, slop: f64, handicap: f64) -> Axis {
    let start = gap - handicap;
    let (rank, merit, time) = if start < -slop {
        (0, start, 0.0)
    } else if start + change >= -slop {
        (2, start + change.min(0.0), 0.0)
    } else {
        (1, (start + slop) / -change, (gap / -change).clamp(0.0, 1.0))
    };
    Axis { normal, rank, merit, time }
}

/// The axis that stays apart the widest; failing that the one that closes last; failing that the shallowest overlap.
/// `None` if the boxes pass each other: one axis opens again before the last has closed.
fn best_axis(approach: &Approach<'_>) -> Option<Axis> {
    let (first, second) = (axes(approach.first), axes(approach.second));
    let slop = SLOP * approach.size;
    let faces = second.map(|axis| (axis, 0.0)).into_iter().chain(first.map(|axis| (axis, 0.2 * slop)));
    let edges = (0..9).map(|index| (first[index / 3].cross(second[index % 3]), slop));

    let (mut best, mut parting_time) = (None::<Axis>, f64::INFINITY);
    for (direction, handicap) in faces.chain(edges).filter(|axis| axis.0.length_squared() > 1e-5) {
        let normal = direction.normalize() * side(direction.dot(approach.between));
        let width = approach.first.support(normal) + approach.second.support(normal);
        let (distance, change) = (normal.dot(approach.between), normal.dot(approach.drift));
        if change != 0.0 {
            parting_time = parting_time.min((width + slop - distance * side(change)) / change.abs());
        }
        let axis = rate_axis(normal, distance - width, change, slop, handicap);
        if best.is_none_or(|best| (axis.rank, axis.merit) > (best.rank, best.merit)) {
            best = Some(axis);
        }
    }
    best.filter(|best| best.rank != 1 || best.time <= parting_time)
}

/// The middle of the face that looks most along `direction`, and the indices of the two axes that lie in it.
fn face_towards(body: &Body, direction: DVec3) -> (DVec3, [usize; 2]) {
    let facing = body.rotation.inverse() * direction;
    let index = facing.abs().max_position();
    (axes(body)[index] * body.half_extents()[index] * side(facing[index]), [1, 2].map(|next| (index + next) % 3))
}

/// The overlap, seen along `outward`, of the two faces that look most along it: up to four corners with gaps below
/// `reach`. `between` leads from the reference to the incident body, where arms start.
///
/// For crossed edges that gives the crossing and the points that would touch next, so no point is lost when an edge's
/// axis takes over from a face's.
fn clip(reference: &Body, outward: DVec3, incident: &Body, between: DVec3, reach: f64, size: f64) -> Vec<Point> {
    let (middle, sides) = face_towards(incident, -outward);
    let [one, other] = sides.map(|index| axes(incident)[index] * incident.half_extents()[index]);
    let mut outline = vec![middle + one + other, middle - one + other, middle - one - other, middle + one - other];

    // A point is so far along each tangent of the reference face, and so far along the normal.
    let (face_centre, sides) = face_towards(reference, outward);
    let [u, v] = sides.map(|index| axes(reference)[index]);
    let measure = DMat3::from_cols(u, v, outward).inverse();
    let measured = |arm: DVec3| measure * (arm + between - face_centre);
    if *reference.shape() != Shape::Plane {
        for (tangent, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
            outline =
                keep_inside(&outline, |arm| sign * measured(arm)[tangent] - reference.half_extents()[sides[tangent]]);
        }
    }
    let points = outline.into_iter().map(|arm| Point { arm, separation: measured(arm).z });
    let flat = |point: &Point| (measure * point.arm).truncate();
    let [middle, one, other] = [measured(middle), measure * one, measure * other];
    let slope = DMat2::from_cols(one.truncate(), other.truncate()).transpose().inverse() * DVec2::new(one.z, other.z);
    let own_centre = measured(DVec3::ZERO).truncate();
    let gap = middle.z + slope.dot(own_centre - middle.truncate());
    let boxes = [(incident, DVec2::ZERO), (reference, -own_centre)];
    let pressure =
        centre_of_pressure(boxes, [measure, DMat3::from_cols(u, v, u.cross(v)).transpose()], gap, slope, size);
    reduce(&points.filter(|point| point.separation < reach).collect::<Vec<_>>(), flat, Some(pressure), size)
}

/// Contacts are springs, so the load shows in how two faces lie: this is where one push would give them this gap, at the
/// origin, and this slope. For faces that are apart it lies far out, on the side where they are nearest.
///
/// Each box comes with its centre along the tangents, and with a matrix that takes world axes to the tangents and normal.
fn centre_of_pressure(boxes: [(&Body, DVec2); 2], bases: [DMat3; 2], gap: f64, slope: DVec2, size: f64) -> DVec2 {
    let inverse_masses = boxes.map(|(body, _)| body.definition.mass().recip());
    // How each tilts under a push, for each unit of the push's arm and of the pair's yielding.
    let [own, other] = [0, 1].map(|side| {
        let body = boxes[side].0;
        let half = DMat3::from_diagonal(body.half_extents().max(DVec3::splat(if side == 0 { 0.0 } else { size })));
        let half_sides = bases[side] * DMat3::from_quat(body.rotation) * half;
        let spread = half_sides * half_sides.transpose();
        let share = inverse_masses[side] / (inverse_masses[0] + inverse_masses[1]);
        (DMat2::from_mat3(spread) + DMat2::IDENTITY * spread.z_axis.z).inverse() * 3.0 * share
    });
    let (stiffness, apart) = ((own + other).inverse(), boxes[1].1);
    let centre = stiffness * (other * apart);
    let lever = stiffness * slope * -(1.0 + centre.dot(own * apart));
    centre + lever / (-gap - slope.dot(centre)).max(lever.length() / (PRESSURE_REACH * size) + 1e-6 * size)
}

/// One pass of Sutherland and Hodgman's clipper: the part of a polygon where `excess` is not positive.
pub fn keep_inside(polygon: &[DVec3], excess: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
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

/// Keeps four points, each widening the manifold the most, deep ones first: leaving out one that carries load would make a
/// pile chatter. With a centre of `pressure`, the first two are the nearest to that, and the one most in line beyond it.
pub fn reduce(points: &[Point], flat: impl Fn(&Point) -> DVec2, pressure: Option<DVec2>, size: f64) -> Vec<Point> {
    // A slight slope settles ties between points of a flat face the same way at every step.
    let slope = |point: &Point| flat(point).dot(DVec2::new(8e-4, 5e-4));
    let merit = |point: &Point| match pressure {
        Some(centre) => slope(point) - flat(point).distance(centre),
        // The whole slope would hide which point a load has pressed deepest.
        None => 0.1 * slope(point) - point.separation,
    };
    let Some(&first) = points.iter().max_by(|one, other| merit(one).total_cmp(&merit(other))) else {
        return Vec::new();
    };
    let direction = |to: DVec2| (to - flat(&first)).normalize_or_zero();

    let mut kept = vec![first];
    while kept.len() < 4 {
        let beyond = |from: &Point, to: &Point, point: &Point| {
            (flat(to) - flat(from)).normalize().perp_dot(flat(point) - flat(from))
        };
        let widening = |point: &Point| match &kept[..] {
            [a, b, c] => [(a, b), (b, c), (c, a)]
                .map(|(from, to)| -side(beyond(a, b, c)) * beyond(from, to, point))
                .into_iter()
                .fold(0.0, f64::max),
            [a, b] => beyond(a, b, point).abs(),
            _ => flat(point).distance(flat(&first)),
        };
        // The load lies near the line between the first two, and must have room on both sides of it.
        let bonus = |point: &Point| match &kept[..] {
            [a, b, c] if -side(beyond(a, b, c)) * beyond(a, b, point) > SLOP * size => {
                FAR_SIDE_BONUS * flat(a).distance(flat(b))
            }
            _ => 0.0,
        };
        let score = |point: &Point| match pressure.filter(|_| kept.len() == 1) {
            Some(centre) => size * direction(flat(point)).dot(direction(centre)) - slope(point),
            None => {
                widening(point) + bonus(point) - HOVER_PENALTY * (point.separation - first.separation) - slope(point)
            }
        };
        let wider = points.iter().filter(|point| widening(point) > SLOP * size);
        let Some(&next) = wider.max_by(|one, other| score(one).total_cmp(&score(other))) else { break };
        kept.push(next);
    }
    kept
}
