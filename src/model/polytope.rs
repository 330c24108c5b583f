//! Convex regions that planes cut down.

use std::ops::{Add, Mul};

use glam::DVec3;

use crate::model::shape::bvh::bounds;

/// It keeps what lies behind it.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

/// The part of a convex polygon where a height is not positive.
pub fn clipped<T>(polygon: Vec<T>, height_of: impl Fn(&T) -> f64) -> Vec<T>
where
    T: Copy + Add<Output = T> + Mul<f64, Output = T>,
{
    if polygon.iter().all(|corner| height_of(corner) <= 0.0) {
        return polygon;
    }
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = edges.flat_map(|(&from, &to)| {
        let (here, there) = (height_of(&from), height_of(&to));
        let crossing = (here * there < 0.0).then(|| from * (there / (there - here)) + to * (here / (here - there)));
        [(here <= 0.0).then_some(from), crossing]
    });
    kept.flatten().collect()
}

/// The part of a convex polygon that lies no more than `slack` in front of any plane.
pub fn behind(polygon: Vec<DVec3>, planes: impl IntoIterator<Item = Plane>, slack: f64) -> Vec<DVec3> {
    planes.into_iter().fold(polygon, |polygon, plane| clipped(polygon, |&corner| plane.height_of(corner) - slack))
}

/// Its area along its normal, and its centroid.
pub fn measure(polygon: &[DVec3]) -> (DVec3, DVec3) {
    let (mut area, mut moment, mut total) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    for edge in polygon.windows(2).skip(1) {
        let part = 0.5 * (edge[0] - polygon[0]).cross(edge[1] - polygon[0]);
        (area, moment, total) =
            (area + part, moment + (polygon[0] + edge[0] + edge[1]) * part.length(), total + part.length());
    }
    (area, moment / (3.0 * total))
}

/// Each face's corners are anticlockwise from outside.
#[derive(Clone, Debug)]
pub struct Polytope(pub Vec<(Plane, Vec<DVec3>)>);

fn square_on(plane: Plane, [low, high]: [DVec3; 2]) -> Vec<DVec3> {
    let (middle, reach) = (low.midpoint(high), low.distance(high));
    let (centre, u) = (middle - plane.normal * plane.height_of(middle), plane.normal.any_orthonormal_vector() * reach);
    [u, plane.normal.cross(u), -u, -plane.normal.cross(u)].map(|way| centre + way).into()
}

impl Polytope {
    pub fn cuboid([low, high]: [DVec3; 2]) -> Self {
        let planes = DVec3::AXES.map(|axis| [Plane::through(high, axis), Plane::through(low, -axis)]).concat();
        let face = |&plane: &Plane| {
            let others = planes.iter().copied().filter(|other| other.normal != plane.normal);
            (plane, behind(square_on(plane, [low, high]), others, 0.0))
        };
        Self(planes.iter().map(face).collect())
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        self.0.iter().map(|face| face.0)
    }

    /// Each comes once for each of its faces.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().flat_map(|face| &face.1).copied()
    }

    pub fn cut(mut self, plane: Plane) -> Self {
        if self.corners().any(|corner| plane.height_of(corner) > 0.0) {
            let lid = behind(square_on(plane, bounds(self.corners())), self.planes(), 0.0);
            self.0.iter_mut().for_each(|face| face.1 = behind(std::mem::take(&mut face.1), [plane], 0.0));
            self.0.push((plane, lid));
            self.0.retain(|face| face.1.len() > 2);
        }
        self
    }
}
