use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::bvh::bounds;
use super::mass::Measures;
use super::quickhull::{FLATNESS, Outline, outline};
use crate::model::tuning::FACE_CORNERS;
use crate::model::{Result, validate};

/// A hull keeps every corner up to this many. Beyond, it leaves out those that stand out by less than this share of its width.
const EXACT_CORNERS: usize = 64;
const TOLERANCE: f64 = 0.008;
/// One that has left some out is weighed by so many corners, among so many of its points.
const WEIGHED_CORNERS: usize = 1024;
const WEIGHED_POINTS: usize = 20_000;

/// A convex solid with flat faces, made by [`Shape::hull`](super::Shape::hull).
#[derive(Clone, Debug, PartialEq)]
pub struct Hull(pub(crate) Arc<Polyhedron>);

#[derive(Debug, PartialEq)]
pub(crate) struct Polyhedron {
    given: Vec<[f32; 3]>,
    pub triangles: Vec<[u8; 3]>,
    /// Along the principal axes, as the faces are.
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub measures: Measures,
    /// Whether its measures are those of the hull that it stands for.
    is_weighed: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Face {
    pub normal: DVec3,
    pub distance: f64,
    /// m².
    pub area: f64,
    /// In order round the face. Of a face with many, `FACE_CORNERS` are kept, evenly spread.
    pub corners: Vec<u8>,
}

impl Hull {
    /// The most corners that a hull has.
    pub const MAX_VERTICES: usize = 255;
    /// The most points that a hull is made from.
    pub const MAX_POINTS: usize = 4_000_000;

    /// Its corners in the body's axes, m.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.0.given
    }

    /// Its surface, as indices into [`vertices`](Self::vertices), anticlockwise from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.0.triangles.iter().map(|corners| corners.map(u32::from))
    }

    pub(super) fn new(points: impl Iterator<Item = [f32; 3]>, simplified_to: Option<usize>) -> Result<Self> {
        let points = validate::at_most("points", points, Self::MAX_POINTS)?;
        points.iter().try_for_each(|&point| validate::vector("points", point, validate::OFFSET))?;
        let wide: Vec<_> = points.iter().map(|&point| Vec3::from(point).as_dvec3()).collect();
        let flat = || validate::invalid("points", "must be at least four that do not lie in one plane");
        let [low, high] = bounds(wide.iter().copied());
        let is_near = |corners: usize, excess: f64| {
            corners >= Self::MAX_VERTICES
                || (corners >= EXACT_CORNERS && excess <= TOLERANCE * (high - low).max_element())
        };
        let found =
            outline(&wide, |corners, excess| simplified_to.map_or(is_near(corners, excess), |most| corners >= most));
        let found = found.ok_or_else(flat)?;
        let weigh = || {
            let kept = found.triangles.iter().flatten().map(|&corner| wide[corner]);
            let some: Vec<_> = kept.chain(wide.iter().copied().step_by(wide.len().div_ceil(WEIGHED_POINTS))).collect();
            Some(Measures::within(
                &some,
                outline(&some, |corners, _| corners >= WEIGHED_CORNERS)?.triangles.into_iter(),
            ))
        };
        Self::of_outline(&points, &found, (found.is_cut_short && simplified_to.is_none()).then(weigh).flatten())
    }

    pub(crate) fn of_outline(points: &[[f32; 3]], found: &Outline, weighed: Option<Measures>) -> Result<Self> {
        let mut used: Vec<_> = found.triangles.iter().flatten().copied().collect();
        used.sort_unstable();
        used.dedup();
        let triangles = found
            .triangles
            .iter()
            .map(|corners| corners.map(|point| used.partition_point(|&other| other < point) as u8));
        Self::from_surface(used.iter().map(|&point| points[point]).collect(), triangles.collect(), weighed)
    }

    /// Its measures, unless they are those of its own surface.
    pub(crate) fn weighed(&self) -> Option<Measures> {
        self.0.is_weighed.then_some(self.0.measures)
    }

    /// From the corners and triangles of a hull, and what it was [weighed](Self::weighed) at.
    pub(crate) fn from_surface(
        given: Vec<[f32; 3]>,
        triangles: Vec<[u8; 3]>,
        weighed: Option<Measures>,
    ) -> Result<Self> {
        let is_whole = triangles.iter().flatten().all(|&corner| usize::from(corner) < given.len())
            && weighed.is_none_or(|own| own.is_solid());
        if !is_whole || !(4..=Self::MAX_VERTICES).contains(&given.len()) || triangles.len() > 2 * Self::MAX_VERTICES {
            return Err(validate::invalid("points", "do not form a hull"));
        }
        let wide: Vec<_> = given.iter().map(|&point| Vec3::from(point).as_dvec3()).collect();
        let own = || Measures::within(&wide, triangles.iter().map(|corners| corners.map(usize::from)));
        let mut measures = weighed.unwrap_or_else(own);
        let vertices: Vec<_> = wide.iter().map(|&point| measures.principal.inverse().point(point)).collect();
        measures.half_extents = vertices.iter().fold(DVec3::ZERO, |half, point| half.max(point.abs()));
        measures.outer = vertices.iter().map(|point| point.length()).fold(0.0, f64::max);
        let faces = faces(&vertices, &triangles, 4.0 * FLATNESS * measures.outer);
        measures.size = faces.iter().map(|face| face.distance).fold(f64::INFINITY, f64::min);
        if !(validate::SIZE.contains(&measures.size) && measures.volume > 0.0) {
            return Err(validate::invalid("points", "must make a hull at least 2 micrometres thick"));
        }
        Ok(Self(Arc::new(Polyhedron { given, triangles, vertices, faces, measures, is_weighed: weighed.is_some() })))
    }
}

/// Joins the triangles that lie in one plane. Large ones go first, as their planes are the best known.
fn faces(vertices: &[DVec3], triangles: &[[u8; 3]], tolerance: f64) -> Vec<Face> {
    let at = |corner: u8| vertices[usize::from(corner)];
    let area = |&[a, b, c]: &[u8; 3]| (at(b) - at(a)).cross(at(c) - at(a));
    let mut triangles = triangles.to_vec();
    triangles.sort_by(|one, other| area(other).length().total_cmp(&area(one).length()));
    let mut faces = Vec::<Face>::new();
    for triangle in triangles {
        let is_known = faces.iter().any(|face| triangle.iter().all(|corner| face.corners.contains(corner)));
        let Some(normal) = area(&triangle).try_normalize().filter(|_| !is_known) else { continue };
        let distance = normal.dot(at(triangle[0]));
        let mut corners: Vec<_> =
            (0..vertices.len() as u8).filter(|&corner| normal.dot(at(corner)) >= distance - tolerance).collect();
        let middle = corners.iter().map(|&corner| at(corner)).sum::<DVec3>() / corners.len() as f64;
        let (u, v) = normal.any_orthonormal_pair();
        let angle = |&corner: &u8| v.dot(at(corner) - middle).atan2(u.dot(at(corner) - middle));
        corners.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
        let fan = corners.windows(2).map(|edge| area(&[corners[0], edge[0], edge[1]]).length() / 2.0);
        faces.push(Face { normal, distance, area: fan.sum(), corners });
    }
    for Face { corners, .. } in &mut faces {
        let kept = corners.len().min(FACE_CORNERS as usize);
        *corners = (0..kept).map(|index| corners[index * corners.len() / kept]).collect();
    }
    faces
}
