//! Clips one face to the outline of another, and keeps up to four corners.

use glam::{DMat2, DMat3, DVec2, DVec3};

use super::approach::Point;
use super::pressure::centre_of_pressure;
use crate::cpu::body::Body;
use crate::cpu::shapes::pieces::side;
use crate::model::Shape;
use crate::model::tuning::{FAR_SIDE_BONUS, HOVER_PENALTY, SLOP};

/// The overlap, seen along `outward`, of the two faces that look most along it: up to four corners with gaps below
/// `reach`. `between` leads from the reference to the incident body, where arms start.
///
/// For crossed edges that gives the crossing and the points that would touch next, so no point is lost when an edge's
/// axis takes over from a face's.
pub fn clip(reference: &Body, outward: DVec3, incident: &Body, between: DVec3, reach: f64, size: f64) -> Vec<Point> {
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
    reduce(&points.filter(|point| point.separation < reach).collect::<Vec<_>>(), flat, Some(pressure), size, 0.0)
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

/// Keeps four points, each widening the manifold the most, deep ones first: leaving out one that carries load would
/// make a pile chatter. With a centre of `pressure`, the first two are the nearest to that, and the one most in line
/// beyond it. Points within `band` of the first count as equally deep.
pub fn reduce(
    points: &[Point],
    flat: impl Fn(&Point) -> DVec2,
    pressure: Option<DVec2>,
    size: f64,
    band: f64,
) -> Vec<Point> {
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
                let height = point.separation - first.separation;
                widening(point) + bonus(point) - HOVER_PENALTY * (height - height.clamp(0.0, band)) - slope(point)
            }
        };
        let wider = points.iter().filter(|point| widening(point) > SLOP * size);
        let Some(&next) = wider.max_by(|one, other| score(one).total_cmp(&score(other))) else { break };
        kept.push(next);
    }
    // The iterations converge sooner with the deep ones first.
    if band > 0.0 {
        kept.sort_by(|one, other| merit(other).total_cmp(&merit(one)));
    }
    kept
}

pub fn axes(body: &Body) -> [DVec3; 3] {
    let matrix = DMat3::from_quat(body.rotation);
    [matrix.x_axis, matrix.y_axis, matrix.z_axis]
}

/// The middle of the face that looks most along `direction`, and the indices of the two axes that lie in it.
fn face_towards(body: &Body, direction: DVec3) -> (DVec3, [usize; 2]) {
    let facing = body.rotation.inverse() * direction;
    let index = facing.abs().max_position();
    (axes(body)[index] * body.half_extents()[index] * side(facing[index]), [1, 2].map(|next| (index + next) % 3))
}
