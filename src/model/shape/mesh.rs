use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec3};

use super::bvh::Node;
use super::mass::Measures;
use super::{Compound, bvh, decompose};
use crate::model::tuning::FLAT_BEND;
use crate::model::{Look, Primitive, Result, validate};

/// A surface of triangles, made by [`Shape::mesh`](super::Shape::mesh).
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<Surface>);

pub(crate) struct Surface {
    pub triangles: Vec<Triangle>,
    pub bvh: Vec<Node>,
    pub measures: Measures,
    /// These two are made when they are first needed.
    pieces: OnceLock<Result<Compound>>,
    look: OnceLock<Option<Look>>,
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.triangles == other.0.triangles
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangle {
    pub corners: [Vec3; 3],
    /// For the edge from each corner to the next: the cosine and the sine of the angle by which the surface bends towards
    /// the triangle's normal there, over `i16::MAX`. Both are zero where it ends.
    pub bends: [[i16; 2]; 3],
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Mesh({} triangles)", self.0.triangles.len())
    }
}

impl Triangle {
    /// With no neighbours.
    pub fn new(corners: [Vec3; 3]) -> Self {
        Self { corners, bends: [[0; 2]; 3] }
    }

    /// Notes the unit direction in which the surface goes on across an edge.
    pub fn bend(&mut self, edge: usize, onward: DVec3) {
        let (own, up) = (self.outward(edge), self.area().normalize());
        let bend = if own.distance(onward) < FLAT_BEND { [1.0, 0.0] } else { [onward.dot(own), onward.dot(up)] };
        self.bends[edge] = bend.map(|part| (part * f64::from(i16::MAX)).round() as i16);
    }

    pub fn wide(&self) -> [DVec3; 3] {
        self.corners.map(Vec3::as_dvec3)
    }

    /// Twice its area, along its normal.
    pub fn area(&self) -> DVec3 {
        let [a, b, c] = self.wide();
        (b - a).cross(c - a)
    }

    /// In its plane, away from it across an edge.
    pub fn outward(&self, edge: usize) -> DVec3 {
        let corners = self.wide();
        (corners[(edge + 1) % 3] - corners[edge]).cross(self.area()).normalize()
    }
}

impl Mesh {
    /// The most triangles in a mesh. All of a world's meshes share one buffer, at 112 bytes a triangle.
    pub const MAX_TRIANGLES: usize = 2_000_000;

    /// Its triangles in the body's axes, m.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> {
        self.0.triangles.iter().map(|triangle| triangle.corners.map(Into::into))
    }

    /// The convex pieces that it collides as when it is dynamic, with the mass properties of the solid that it holds.
    /// They are found once for all its clones, which may take a second or two.
    pub fn pieces(&self) -> Result<Compound> {
        let find = || decompose::decompose(&self.0.triangles.iter().map(Triangle::wide).collect::<Vec<_>>());
        self.0.pieces.get_or_init(find).clone()
    }

    pub(crate) fn known_pieces(&self) -> Option<&Compound> {
        self.0.pieces.get()?.as_ref().ok()
    }

    /// For a new mesh whose pieces are known.
    pub(crate) fn keep_pieces(&self, pieces: Option<Compound>) {
        pieces.into_iter().for_each(|pieces| _ = self.0.pieces.set(Ok(pieces)));
    }

    /// Its triangles, for copies of other sizes to share.
    pub(crate) fn look(&self) -> Option<Look> {
        let make = || {
            Look::new([Primitive { base_colour: [0.6; 3], ..Primitive::of_triangles(self.triangles().collect()) }]).ok()
        };
        self.0.look.get_or_init(make).clone()
    }

    /// Each edge is halved by both of its triangles alike, so no crack opens.
    pub(super) fn split(given: impl Iterator<Item = [[f32; 3]; 3]>, longest: f32) -> Result<Self> {
        let (mut waiting, mut done) = (validate::at_most("triangles", given, Self::MAX_TRIANGLES)?, Vec::new());
        waiting.iter().flatten().try_for_each(|&corner| validate::vector("triangles", corner, validate::OFFSET))?;
        waiting.reverse();
        while let Some(mut corners) = waiting.pop() {
            let lengths =
                Vec3::from([0, 1, 2].map(|edge| Vec3::from(corners[edge]).distance(corners[(edge + 1) % 3].into())));
            if lengths.max_element() <= longest {
                done.push(corners);
                continue;
            }
            corners.rotate_left(lengths.max_position());
            let ([from, to, apex], middle) = (corners, Vec3::from(corners[0]).midpoint(corners[1].into()).into());
            waiting.extend([[middle, to, apex], [from, middle, apex]]);
            if waiting.len() + done.len() > Self::MAX_TRIANGLES {
                let problem = format!("of {longest} m makes more than the limit of {} triangles", Self::MAX_TRIANGLES);
                return Err(validate::invalid("longest_edge", problem));
            }
        }
        Self::new(done.into_iter())
    }

    pub(super) fn new(given: impl Iterator<Item = [[f32; 3]; 3]>) -> Result<Self> {
        let given = validate::at_most("triangles", given, Self::MAX_TRIANGLES)?;
        given.iter().flatten().try_for_each(|&corner| validate::vector("triangles", corner, validate::OFFSET))?;
        let has_area = |triangle: &Triangle| {
            let [a, b, c] = triangle.wide();
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            longest > 1e-7 && triangle.area().length() > 1e-6 * longest * longest
        };
        let triangle = |corners: [[f32; 3]; 3]| Triangle::new(corners.map(Vec3::from));
        let mut triangles: Vec<_> = given.into_iter().map(triangle).filter(has_area).collect();
        if triangles.is_empty() {
            return Err(validate::invalid("triangles", "must include one that has an area"));
        }
        mark_bends(&mut triangles);
        let bvh =
            bvh::build(triangles.iter().map(|&Triangle { corners: [a, b, c], .. }| [a.min(b).min(c), a.max(b).max(c)]));
        let half_extents = bvh[0].high.max(-bvh[0].low).as_dvec3();
        let outer = triangles.iter().flat_map(Triangle::wide).map(DVec3::length).fold(0.0, f64::max);
        let (measures, (pieces, look)) = (Measures::surface(half_extents, outer), Default::default());
        Ok(Self(Arc::new(Surface { triangles, bvh, measures, pieces, look })))
    }
}

/// Only edges with the very same ends are matched. The filter for internal edges deals with the rest.
fn mark_bends(triangles: &mut [Triangle]) {
    let key = |index: u32| {
        let (corners, edge) = (triangles[index as usize / 3].corners, index as usize % 3);
        let [from, to] = [edge, (edge + 1) % 3].map(|corner| (corners[corner] + 0.0).to_array().map(f32::to_bits));
        (from.min(to), from.max(to))
    };
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32).map(|index| (key(index), index)).collect();
    edges.sort_unstable();
    for shared in edges.chunk_by(|one, other| one.0 == other.0) {
        let outward = |index: u32| triangles[index as usize / 3].outward(index as usize % 3);
        let outwards: Vec<_> = shared.iter().take(16).map(|edge| outward(edge.1)).collect();
        for (&(_, index), own) in shared.iter().zip(&outwards) {
            // Of several neighbours the flattest counts. The triangle itself, or a copy, is none.
            let onwards = outwards.iter().filter(|other| own.distance(**other) >= FLAT_BEND).map(|&other| -other);
            let Some(onward) = onwards.max_by(|one, other| one.dot(*own).total_cmp(&other.dot(*own))) else { continue };
            triangles[index as usize / 3].bend(index as usize % 3, onward);
        }
    }
}
