//! The convex pieces of the solid in a convex region, which is split wherever the surface has a hollow.

use glam::{DVec3, Vec3};

use super::bvh::bounds;
use super::interior::Interior;
use super::mass::Measures;
use super::quickhull::{Outline, outline};
use crate::model::polytope::{Plane, Polytope, behind, measure};

/// A piece may bridge a hollow this deep, and miss a corner by this much, as shares of the width that is asked for.
const HOLLOW: f64 = 0.02;
const MISSED: f64 = 0.002;
const PIECE_CORNERS: usize = 64;
/// Faces that turn from each other by less than the angle of this cosine are of one curve.
const SMOOTH: f64 = 0.9;
/// A region is split no more often than this on the way to one piece.
const DEPTH: u32 = 6;

pub struct Piece {
    /// The number that its region was given.
    pub cell: usize,
    /// The part of that region in which it is all of the solid.
    pub region: Polytope,
    pub points: Vec<[f32; 3]>,
    pub outline: Outline,
    pub measures: Measures,
}

impl Piece {
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.outline.triangles.iter().map(|corners| corners.map(|corner| Vec3::from(self.points[corner]).as_dvec3()))
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        self.triangles().filter_map(|[a, b, c]| Some(Plane::through(a, (b - a).cross(c - a).try_normalize()?)))
    }
}

/// Tolerances are shares of `width`, m.
pub fn carve(solid: &Interior, region: Polytope, cell: usize, width: f64) -> Vec<Piece> {
    let ([low, high], mut pieces) = (bounds(region.corners()), Vec::new());
    let near = solid.near(|[from, to]| (from.cmple(high) & to.cmpge(low)).all());
    let surface = near.map(|corners| behind(corners.into(), region.planes(), 0.0)).collect();
    Carver { solid, cell, width, pieces: &mut pieces }.carve(region, surface, 0);
    pieces
}

struct Carver<'a> {
    solid: &'a Interior,
    cell: usize,
    width: f64,
    pieces: &'a mut Vec<Piece>,
}

impl Carver<'_> {
    /// Takes the hull of the solid in a region, or if the surface there has a hollow, splits the region along that.
    fn carve(&mut self, region: Polytope, mut surface: Vec<Vec<DVec3>>, depth: u32) {
        let speck = 1e-6 * self.width;
        surface.retain(|polygon| measure(polygon).0.length() > speck * self.width);
        let middle = region.corners().sum::<DVec3>() / region.corners().count() as f64;
        let is_solid = (surface.is_empty() && middle.is_finite()).then(|| self.solid.contains(middle));
        let is_inside = |corner: &DVec3| is_solid.unwrap_or_else(|| self.solid.contains(corner.lerp(middle, 1e-4)));
        let wide: Vec<_> = region.corners().filter(is_inside).chain(surface.concat()).collect();
        let is_enough =
            |corners: usize, excess: f64| corners >= PIECE_CORNERS || (corners > 32 && excess < MISSED * self.width);
        let Some(outline) = outline(&wide, is_enough) else { return };

        let corners = || outline.triangles.iter().flatten().map(|&corner| wide[corner]);
        let outwards = |(area, centre): (DVec3, DVec3)| {
            (if self.solid.contains(centre + 10.0 * speck * area.normalize()) { -area } else { area }, centre)
        };
        let faces: Vec<_> = surface.iter().map(|polygon| outwards(measure(polygon))).collect();
        let hollow = |&(area, centre): &(DVec3, DVec3)| {
            let plane = Plane::through(centre, area.normalize());
            let depth = corners().map(|corner| plane.height_of(corner)).fold(0.0, f64::max);
            (depth > HOLLOW * self.width).then_some((depth, area.length(), plane, centre))
        };
        let worst =
            faces.iter().filter_map(hollow).max_by(|one, other| (one.0 * one.1).total_cmp(&(other.0 * other.1)));
        let split = |(depth, _, plane, centre): (f64, f64, Plane, DVec3)| {
            let ahead = faces.iter().filter(|face| plane.height_of(face.1) > 10.0 * speck);
            let ahead = ahead.map(|&(area, centre)| (area.normalize(), centre));
            let facing = ahead.filter(|&(normal, far)| normal.dot(centre - far) > 0.0);
            if !facing.clone().any(|(normal, _)| normal.dot(plane.normal) > SMOOTH) {
                return Some(plane);
            }
            // Along a curve, the face's own plane would shave off slivers, so the arc is halved. It sags by a quarter of
            // what it rises over its end's tangent.
            let (normal, far) =
                facing.max_by(|one, other| plane.height_of(one.1).total_cmp(&plane.height_of(other.1)))?;
            let middle = Plane::through(far.midpoint(centre), (plane.normal - normal).normalize_or(plane.normal));
            (0.25 * depth > HOLLOW * self.width).then_some(middle)
        };
        let Some(plane) = worst.filter(|_| depth < DEPTH).and_then(split) else {
            let measures = Measures::within(&wide, outline.triangles.iter().copied());
            let points = wide.iter().map(|point| point.as_vec3().into()).collect();
            return self.pieces.push(Piece { cell: self.cell, region, points, outline, measures });
        };
        // What lies in the plane bounds the solid on both sides no more than the plane itself does.
        surface.retain(|polygon| polygon.iter().any(|&corner| plane.height_of(corner).abs() > 10.0 * speck));
        for side in [plane, plane.reversed()] {
            let part = surface.iter().map(|polygon| behind(polygon.clone(), [side], -10.0 * speck)).collect();
            self.carve(region.clone().cut(side), part, depth + 1);
        }
    }
}
