//! The overlap, seen along the normal, of the faces or straight sides that two convex pieces turn to each other.

use glam::{DMat3, DVec3};

use super::approach::Point;
use super::clip::keep_inside;
use crate::cpu::shapes::pieces::{Piece, side};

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

pub fn overlap(first: &Piece<'_>, second: &Piece<'_>, basis: DMat3) -> Vec<Point> {
    let [own, other] = [(first, -basis.z_axis), (second, basis.z_axis)].map(|(piece, direction)| {
        let (normal, corners) = piece.touching_face(direction);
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
