//! Any convex piece against any other: the normal where they meet, and the overlap of the outlines that they turn to
//! each other.

use glam::{DMat3, DVec2, DVec3};

use super::approach::{Approach, Point, Touch};
use super::box_contacts::{keep_inside, reduce};
use super::pieces::{Piece, Solid, pieces_near, side};
use super::separation::{encounter, separation};
use super::turning::Turning;
use crate::model::tuning::{MISSED, ON_FACE, SKIN};

/// The pairs of pieces that may touch, in world axes from the first body's centre.
pub fn candidates<'a>(approach: &Approach<'a>) -> Vec<[Piece<'a>; 2]> {
    let (first, second) = (approach.first, approach.second);
    let into_second = second.rotation.inverse();
    let near_part = |part: Piece<'a>| {
        let axes = DMat3::from_quat(into_second * part.pose.rotation).abs();
        let half = axes * (part.half_extents() - part.skin()) + part.skin() + approach.margin;
        let start = into_second * (part.pose.position + approach.between);
        let found = pieces_near(second.shape(), second.seen_from(first), start, into_second * approach.along, half);
        found.into_iter().map(move |piece| [part, piece])
    };
    first.pieces_from(first.position).into_iter().flat_map(near_part).collect()
}

/// The normal of a triangle's face, if `normal` leans over its edges only where the surface goes on flat beyond them.
/// Such an edge is no part of the surface. Nor does one count that the first piece cannot reach.
pub fn flat_face(first: &Piece<'_>, second: &Piece<'_>, normal: DVec3) -> Option<DVec3> {
    let Solid::Triangle(triangle) = second.solid else { return None };
    let (corners, between) = (triangle.wide(), first.pose.position - second.pose.position);
    let [local, centre] = [normal, between].map(|vector| second.pose.rotation.inverse() * vector);
    let heights = DVec3::from(corners.map(|corner| corner.dot(local)));
    let near_top = heights.max_element() - 1e-4 * (corners[0].distance(corners[1]) + corners[0].distance(corners[2]));
    let leans_over = |edge: usize| {
        let outward = triangle.outward(edge).normalize();
        outward.dot(local) > 0.0
            && heights[edge].max(heights[(edge + 1) % 3]) >= near_top
            && outward.dot(corners[edge] - corners[0] - centre) < first.half_extents().length()
    };
    let face = second.face_towards(between).0;
    let is_flat = (0..3).all(|edge| triangle.flat_edges >> edge & 1 == 1 || !leans_over(edge));
    (is_flat && face.dot(normal) < 1.0 - ON_FACE).then_some(face)
}

/// The touch, and whether its normal was turned to a triangle's.
pub fn touch(approach: &Approach<'_>, turning: &Turning<'_>, pieces: &[Piece<'_>; 2]) -> Option<(Touch, bool)> {
    let time =
        turning.meeting(pieces).unwrap_or_else(|| encounter(&pieces[0], &pieces[1], approach.drift, approach.size).0);
    let [first, second] = turning.pieces_at(pieces, time);
    let (first, second) = (&first, &second.shifted(-time * approach.drift));
    let found = separation(first, second, approach.size);
    let reach = |normal: DVec3| (approach.reach(normal) + time * normal.dot(approach.drift)).max(SKIN * approach.size);
    if found.gap >= reach(found.normal) {
        return None;
    }
    let (normal, nearest) = match flat_face(first, second, found.normal) {
        // A ball then touches the triangle beyond the edge instead.
        Some(face) => (face, None),
        None => (found.normal, Some(Point { arm: found.point, separation: found.gap })),
    };

    let (u, v) = normal.with_z(normal.z + 0.0).any_orthonormal_pair();
    let basis = DMat3::from_cols(u, v, normal);
    let is_ball = first.is_ball() || second.is_ball();
    let mut points = if is_ball { Vec::new() } else { overlap(first, second, basis) };
    points.retain(|point| point.separation < reach(normal) + approach.whip(normal));
    // On a round side, a point a hair off the lowest line would rise and fall as the body spins.
    let on_side = |point: Point| match first.face_towards(-normal).1[..] {
        [start, end] if !is_ball => {
            let share = (point.arm - start).dot(end - start) / start.distance_squared(end).max(1e-300);
            Point { arm: start.lerp(end, share.clamp(0.0, 1.0)), ..point }
        }
        _ => point,
    };
    let nearest = nearest.map(on_side);
    // The outlines can miss the nearest point: at crossed round sides, or at a corner that they leave out.
    let deepest = points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min);
    points.extend(nearest.filter(|point| point.separation < deepest - MISSED * approach.size));
    let points = reduce(&points, |point| DVec2::new(u.dot(point.arm), v.dot(point.arm)), None, approach.size);
    (!points.is_empty()).then_some((Touch { normal, time, points }, nearest.is_none()))
}

/// A face or a straight side, in coordinates along two tangents and the normal.
struct Outline {
    normal: DVec3,
    corners: Vec<DVec3>,
}

impl Outline {
    fn height(&self, place: DVec3) -> f64 {
        let rise = self.normal.truncate().dot((place - self.corners[0]).truncate());
        self.corners[0].z - rise / (side(self.normal.z) * self.normal.z.abs().max(1e-3))
    }

    /// The part of a polygon that lies over this outline. A straight side cuts across its two ends.
    fn cut(&self, mut polygon: Vec<DVec3>) -> Vec<DVec3> {
        let count = self.corners.len();
        for index in (0..count).filter(|_| count > 1) {
            let [corner, next, after] = [0, 1, 2].map(|step| self.corners[(index + step) % count].truncate());
            let across = (next - corner).perp();
            let outward = if count == 2 { corner - next } else { across * -side(across.dot(after - corner)) };
            polygon = keep_inside(&polygon, |point| outward.dot(point.truncate() - corner));
        }
        polygon
    }
}

fn overlap(first: &Piece<'_>, second: &Piece<'_>, basis: DMat3) -> Vec<Point> {
    let [own, other] = [(first, -basis.z_axis), (second, basis.z_axis)].map(|(piece, direction)| {
        let (normal, corners) = piece.face_towards(direction);
        Outline {
            normal: basis.transpose() * normal,
            corners: corners.into_iter().map(|corner| basis.transpose() * corner).collect(),
        }
    });
    let point = |place: DVec3, on_first: f64, on_second: f64| Point {
        arm: basis * place.with_z(on_first),
        separation: on_first - on_second,
    };
    match (&own.corners[..], &other.corners[..]) {
        (&[start, end], &[other_start, other_end]) => {
            // Two round sides touch along a line only if they are parallel.
            let along = (other_end - other_start).normalize_or(DVec3::Z);
            if along.cross((end - start).normalize_or(DVec3::Z)).length() > 0.05 || along.z.abs() > 0.3 {
                return Vec::new();
            }
            let drop = |place: DVec3| {
                along.cross(place - other_start).z.powi(2) / (2.0 * (first.half_extents().x + second.half_extents().x))
            };
            other
                .cut(own.corners.clone())
                .into_iter()
                .map(|place| point(place, place.z, other.height(place) - drop(place)))
                .collect()
        }
        (_, [_, _]) => {
            own.cut(other.corners).into_iter().map(|place| point(place, own.height(place), place.z)).collect()
        }
        _ => other.cut(own.corners).into_iter().map(|place| point(place, place.z, other.height(place))).collect(),
    }
}
