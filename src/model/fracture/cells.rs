//! Voronoi cells in a solid, and the convex pieces of the solid in each.

use glam::{DVec3, Vec3};
use rstar::RTree;

use crate::model::polytope::{Plane, Polytope, behind, measure};
use crate::model::random::Random;
use crate::model::shape::Measures;
use crate::model::shape::bvh::bounds;
use crate::model::shape::interior::Interior;
use crate::model::shape::quickhull::{Outline, outline};

/// Each seed is the one of so many that is furthest from the others, so that no shard is a splinter.
const CANDIDATES: usize = 4;
/// A solid that fills less of its box than one part in so many is too thin to find.
const ATTEMPTS: usize = 100_000;
/// A piece may bridge a hollow this deep, and miss a corner by this much, as shares of a shard's width.
const HOLLOW: f64 = 0.02;
const MISSED: f64 = 0.002;
const PIECE_CORNERS: usize = 64;
/// Faces that turn from each other by less than the angle of this cosine are of one curve.
const SMOOTH: f64 = 0.9;
/// A cell is split no more often than this on the way to one piece.
const DEPTH: u32 = 6;

pub struct Piece {
    pub cell: usize,
    /// The part of its cell in which it is all of the solid.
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

/// `None` if the solid is too thin.
pub fn seeds(solid: &Interior, count: usize, seed: u64) -> Option<Vec<DVec3>> {
    let ([low, high], mut random, mut placed) = (solid.bounds(), Random(seed), RTree::<[f64; 3]>::new());
    let mut inside = || {
        let points = std::iter::repeat_with(|| low.midpoint(high) + random.offset(0.5) * (high - low));
        points.take(ATTEMPTS).find(|&point| solid.contains(point))
    };
    let next = |_| {
        let room =
            |point: DVec3| placed.nearest_neighbor(point.into()).map_or(0.0, |&other| point.distance(other.into()));
        let candidates =
            (0..CANDIDATES).map(|_| inside().map(|point| (room(point), point))).collect::<Option<Vec<_>>>()?;
        let best = candidates.into_iter().max_by(|one, other| one.0.total_cmp(&other.0))?.1;
        placed.insert(best.into());
        Some(best)
    };
    (0..count).map(next).collect()
}

/// `width` is that of a middling shard, m.
pub fn pieces(solid: &Interior, seeds: &[DVec3], width: f64) -> Vec<Piece> {
    let (tree, [low, high]) = (RTree::bulk_load(seeds.iter().map(DVec3::to_array).collect()), solid.bounds());
    let (whole, mut pieces) = (Polytope::cuboid([low - HOLLOW * width, high + HOLLOW * width]), Vec::new());
    for (cell, &seed) in seeds.iter().enumerate() {
        let mut region = whole.clone();
        for other in tree.nearest_neighbor_iter(seed.into()).skip(1).map(|&other| DVec3::from(other)) {
            if region.corners().all(|corner| 4.0 * corner.distance_squared(seed) < other.distance_squared(seed)) {
                break;
            }
            region = region.cut(Plane::through(seed.midpoint(other), (other - seed).normalize()));
        }
        let [low, high] = bounds(region.corners());
        let near = solid.near(|[from, to]| (from.cmple(high) & to.cmpge(low)).all());
        let surface = near.map(|corners| behind(corners.into(), region.planes(), 0.0)).collect();
        Carver { solid, cell, width, pieces: &mut pieces }.carve(region, surface, 0);
    }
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
        let faces: Vec<_> = surface.iter().map(|polygon| measure(polygon)).collect();
        let hollow = |&(area, centre): &(DVec3, DVec3)| {
            let plane = Plane::through(centre, area.normalize());
            let heights = corners().map(|corner| plane.height_of(corner));
            let (low, high) = heights.fold((0.0, 0.0), |(low, high), height| (height.min(low), height.max(high)));
            let depth = f64::min(-low, high);
            (depth > HOLLOW * self.width).then(|| (depth * area.length(), plane, centre))
        };
        let worst = faces.iter().filter_map(hollow).max_by(|one, other| one.0.total_cmp(&other.0));
        let Some((_, mut plane, centre)) = worst.filter(|_| depth < DEPTH) else {
            let measures = Measures::within(&wide, outline.triangles.iter().copied());
            let points = wide.iter().map(|point| point.as_vec3().into()).collect();
            return self.pieces.push(Piece { cell: self.cell, region, points, outline, measures });
        };
        // Along a curve, the face's own plane would shave off slivers. That is halved instead.
        let ahead = || faces.iter().filter(|face| plane.height_of(face.1) > 10.0 * speck);
        if ahead().any(|face| (SMOOTH..1.0 - 1e-8).contains(&face.0.normalize().dot(plane.normal))) {
            let top = ahead()
                .map(|face| face.1)
                .max_by(|&one, &other| plane.height_of(one).total_cmp(&plane.height_of(other)));
            plane = top.map_or(plane, |top| Plane::through(top.midpoint(centre), (top - centre).normalize()));
        }
        // What lies in the plane bounds the solid on both sides no more than the plane itself does.
        surface.retain(|polygon| polygon.iter().any(|&corner| plane.height_of(corner).abs() > 10.0 * speck));
        for side in [plane, plane.reversed()] {
            let part = surface.iter().map(|polygon| behind(polygon.clone(), [side], -10.0 * speck)).collect();
            self.carve(region.clone().cut(side), part, depth + 1);
        }
    }
}
