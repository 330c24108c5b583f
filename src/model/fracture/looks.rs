//! A shard's share of the whole's look.

use glam::{DMat3, DVec3, Vec2, Vec3};

use super::seams::Seam;
use crate::model::polytope::{behind, clipped, measure};
use crate::model::shape::bvh::{self, Node};
use crate::model::shape::carve::{Piece, carve};
use crate::model::shape::interior::Interior;
use crate::model::{Look, Primitive};

/// Of a fresh face, linear RGB.
const BROKEN: [f32; 3] = [0.35, 0.33, 0.3];

/// A look that has this share of its shape's volume is taken to fill that.
const FULL: f64 = 0.98;

pub struct LookCutter<'a> {
    look: &'a Look,
    /// Each triangle's primitive, and its corners there.
    triangles: Vec<(usize, [u32; 3])>,
    bvh: Vec<Node>,
    /// What lies this far outside a piece's region is still its own, m.
    slack: f64,
    /// Unless the look fills its shape, by piece: the convex parts of the look's own solid in that one's region.
    cores: Option<Vec<Vec<Piece>>>,
}

/// A corner is a position, a normal and texture coordinates.
fn add_polygon(primitive: &mut Primitive, corners: impl ExactSizeIterator<Item = DMat3>, centre: DVec3) {
    let first = primitive.positions.len() as u32;
    primitive.triangles.extend((2..corners.len() as u32).map(|next| [first, first + next - 1, first + next]));
    for corner in corners {
        primitive.positions.push((corner.x_axis - centre).as_vec3().into());
        primitive.normals.push(corner.y_axis.normalize_or(DVec3::Y).as_vec3().into());
        primitive.texture_coordinates.push(corner.z_axis.truncate().as_vec2().into());
    }
}

impl<'a> LookCutter<'a> {
    /// For a shape of this volume and these pieces. `width` is that of a middling shard, m.
    pub fn new(look: &'a Look, pieces: &[Piece], volume: f64, width: f64) -> Self {
        let wide = |corners: [[f32; 3]; 3]| corners.map(|corner| Vec3::from(corner).as_dvec3());
        let solid = Interior::new(&look.triangles().map(wide).collect::<Vec<_>>());
        let cores = (solid.measures().map_or(0.0, |own| own.volume) < FULL * volume)
            .then(|| pieces.iter().map(|piece| carve(&solid, piece.region.clone(), piece.cell, width)).collect());
        let primitives = look.primitives().iter().enumerate();
        let triangles = primitives.flat_map(|(index, own)| own.triangles.iter().map(move |&corners| (index, corners)));
        let boxes =
            look.triangles().map(|corners| corners.map(Vec3::from)).map(|[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]);
        Self { look, triangles: triangles.collect(), bvh: bvh::build(boxes), slack: 1e-4 * width, cores }
    }

    /// What of a seam lies within the look.
    pub fn fresh_faces(&self, seam: &Seam) -> Vec<Vec<DVec3>> {
        let Some(cores) = &self.cores else { return vec![seam.polygon.clone()] };
        let within = cores[seam.pieces[0]].iter().map(|core| behind(seam.polygon.clone(), core.planes(), self.slack));
        within.filter(|polygon| polygon.len() > 2).collect()
    }

    fn corners(&self, triangle: u32) -> (usize, Vec<DMat3>) {
        let (index, corners) = self.triangles[triangle as usize];
        let (own, corners) = (&self.look.primitives()[index], corners.map(|corner| corner as usize));
        let at = |corner: usize| (Vec3::from(own.positions[corner]) * self.look.scale()).as_dvec3();
        let flat = measure(&corners.map(at)).0.normalize_or_zero();
        let whole = |corner: usize| {
            let normal = own.normals.get(corner).map_or(flat, |&normal| Vec3::from(normal).as_dvec3());
            let place = own.texture_coordinates.get(corner).map_or(Vec2::ZERO, |&place| place.into());
            DMat3::from_cols(at(corner), normal, place.as_dvec2().extend(0.0))
        };
        (index, corners.map(whole).into())
    }

    /// The look in the regions of some pieces, with these fresh faces, about a centre.
    pub fn cut(&self, pieces: &[&Piece], fresh: &[Vec<DVec3>], centre: DVec3) -> Option<Look> {
        let empty = |base_colour, texture| Primitive { base_colour, texture, ..Primitive::new(Vec::new(), Vec::new()) };
        let mut parts = std::collections::BTreeMap::new();
        for piece in pieces {
            let [low, high] = bvh::bounds(piece.region.corners());
            let is_near = |[from, to]: [DVec3; 2]| (from.cmple(high + self.slack) & to.cmpge(low - self.slack)).all();
            for (index, polygon) in bvh::leaves(&self.bvh, is_near).map(|(_, triangle)| self.corners(triangle)) {
                let polygon = piece.region.planes().fold(polygon, |polygon, plane| {
                    clipped(polygon, |corner| plane.height_of(corner.x_axis) - self.slack)
                });
                let own = &self.look.primitives()[index];
                let part = parts.entry(index).or_insert_with(|| empty(own.base_colour, own.texture.clone()));
                add_polygon(part, polygon.into_iter(), centre);
            }
        }
        let mut broken = empty(BROKEN, None);
        for polygon in fresh {
            let normal = measure(polygon).0;
            add_polygon(
                &mut broken,
                polygon.iter().map(|&corner| DMat3::from_cols(corner, normal, DVec3::ZERO)),
                centre,
            );
        }
        Look::new(parts.into_values().chain([broken])).ok().or_else(Look::nothing)
    }
}
