//! Voronoi cells in a solid, and the convex pieces of the solid in each.

use glam::DVec3;
use rstar::RTree;

use crate::model::polytope::{Plane, Polytope};
use crate::model::random::Random;
use crate::model::shape::carve::{Piece, carve};
use crate::model::shape::interior::Interior;

/// Each seed is the one of so many that is furthest from the others, so that no shard is a splinter.
const CANDIDATES: usize = 4;
/// A solid that fills less of its box than one part in so many is too thin to find.
const ATTEMPTS: usize = 100_000;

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
    let (whole, mut pieces) = (Polytope::cuboid([low - 0.02 * width, high + 0.02 * width]), Vec::new());
    for (cell, &seed) in seeds.iter().enumerate() {
        let mut region = whole.clone();
        for other in tree.nearest_neighbor_iter(seed.into()).skip(1).map(|&other| DVec3::from(other)) {
            if region.corners().all(|corner| 4.0 * corner.distance_squared(seed) < other.distance_squared(seed)) {
                break;
            }
            region = region.cut(Plane::through(seed.midpoint(other), (other - seed).normalize()));
        }
        pieces.extend(carve(solid, region, cell, width));
    }
    pieces
}
