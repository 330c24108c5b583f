use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};

use super::mass::{Measures, outer_product};
use super::quickhull::{FLATNESS, outline};
use crate::model::tuning::FACE_CORNERS;
use crate::model::{Result, validate};

/// A convex solid with flat faces, made by [`Shape::hull`](super::Shape::hull).
#[derive(Clone, Debug, PartialEq)]
pub struct Hull(pub(crate) Arc<Polyhedron>);

#[derive(Debug, PartialEq)]
pub(crate) struct Polyhedron {
    given: Vec<[f32; 3]>,
    triangles: Vec<[u8; 3]>,
    /// Along the principal axes, as the faces are.
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub measures: Measures,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Face {
    pub normal: DVec3,
    pub distance: f64,
    /// In order round the face. Of a face with many, `FACE_CORNERS` are kept, evenly spread.
    pub corners: Vec<u8>,
}

impl Hull {
    /// The most corners that a hull has.
    pub const MAX_VERTICES: usize = 64;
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
        let found = outline(&wide, simplified_to.unwrap_or(Self::MAX_VERTICES)).ok_or_else(flat)?;
        if found.is_cut_short && simplified_to.is_none() {
            let most = Self::MAX_VERTICES;
            let advice = format!("use `Shape::simplified_hull`, or `simplify = {most}` in a scene file");
            return Err(validate::invalid("points", format!("make a hull of more than {most} corners: {advice}")));
        }
        let mut used: Vec<_> = found.triangles.iter().flatten().copied().collect();
        used.sort_unstable();
        used.dedup();
        let triangles = found
            .triangles
            .iter()
            .map(|corners| corners.map(|point| used.partition_point(|&other| other < point) as u8));
        Self::from_surface(used.iter().map(|&point| points[point]).collect(), triangles.collect())
    }

    /// From the corners and triangles of a hull.
    pub(crate) fn from_surface(given: Vec<[f32; 3]>, triangles: Vec<[u8; 3]>) -> Result<Self> {
        let is_whole = triangles.iter().flatten().all(|&corner| usize::from(corner) < given.len());
        if !is_whole || !(4..=Self::MAX_VERTICES).contains(&given.len()) || triangles.len() > 2 * Self::MAX_VERTICES {
            return Err(validate::invalid("points", "do not form a hull"));
        }
        let wide: Vec<_> = given.iter().map(|&point| Vec3::from(point).as_dvec3()).collect();
        let (mut volume, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for corners in &triangles {
            let [a, b, c] = corners.map(|corner| wide[usize::from(corner)] - wide[0]);
            let tetrahedron = a.dot(b.cross(c)) / 6.0;
            volume += tetrahedron;
            first += (a + b + c) * tetrahedron / 4.0;
            second += [a, b, c, a + b + c].map(outer_product).into_iter().sum::<DMat3>() * (tetrahedron / 20.0);
        }
        let mut measures = Measures::from_integrals(volume, first, second);
        measures.principal.position += wide[0];
        let vertices: Vec<_> = wide.iter().map(|&point| measures.principal.inverse().point(point)).collect();
        measures.half_extents = vertices.iter().fold(DVec3::ZERO, |half, point| half.max(point.abs()));
        measures.outer = vertices.iter().map(|point| point.length()).fold(0.0, f64::max);
        let faces = faces(&vertices, &triangles, 4.0 * FLATNESS * measures.outer);
        measures.size = faces.iter().map(|face| face.distance).fold(f64::INFINITY, f64::min);
        if !(validate::SIZE.contains(&measures.size) && volume > 0.0) {
            return Err(validate::invalid("points", "must make a hull at least 2 micrometres thick"));
        }
        Ok(Self(Arc::new(Polyhedron { given, triangles, vertices, faces, measures })))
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
        faces.push(Face { normal, distance, corners });
    }
    for Face { corners, .. } in &mut faces {
        let kept = corners.len().min(FACE_CORNERS as usize);
        *corners = (0..kept).map(|index| corners[index * corners.len() / kept]).collect();
    }
    faces
}
