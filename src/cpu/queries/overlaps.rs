//! The bodies that overlap regions. Each body looks for its regions in a BVH of them.

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::shapes::gjk::separation;
use crate::cpu::shapes::pieces::{Piece, piece};
use crate::model::{BodyId, Pose, Region};

/// A plane has an outer radius of zero, and reaches everywhere. The fourth axis is the number of the world.
fn aabb_of(centre: DVec3, outer: f64, world: u32) -> AABB<[f64; 4]> {
    let reach = DVec3::splat(if outer == 0.0 { 1e9 } else { outer }).extend(0.25);
    let centre = centre.extend(world.into());
    AABB::from_corners((centre - reach).into(), (centre + reach).into())
}

fn is_in(body: &Body, region: &Region) -> bool {
    let (pose, measures) = (region.pose(), region.shape.measures());
    let own = piece(&region.shape, Pose { position: DVec3::ZERO, ..pose }, 0);
    let is_near =
        body.measures.outer == 0.0 || body.position.distance(pose.position) <= body.measures.outer + measures.outer;
    let touches = |piece: &Piece<'_>| separation(&own, piece, measures.size.min(body.size())).gap <= 0.0;
    is_near
        && region.filter.admits(&body.definition)
        && body.pieces_along(pose.position, DVec3::ZERO, measures.outer).iter().any(touches)
}

impl CpuWorld {
    pub fn overlaps(&self, regions: &[&Region]) -> Vec<Vec<BodyId>> {
        let filed = |(index, region): (usize, &&Region)| {
            let aabb = aabb_of(region.pose().position, region.shape.measures().outer, region.filter.world);
            GeomWithData::new(Rectangle::from(aabb), index)
        };
        let (bvh, mut found) =
            (RTree::bulk_load(regions.iter().enumerate().map(filed).collect()), vec![Vec::new(); regions.len()]);
        for body in self.bodies.iter().filter(|body| body.takes_part()) {
            let near =
                bvh.locate_in_envelope_intersecting(aabb_of(body.position, body.measures.outer, body.definition.world));
            near.filter(|region| is_in(body, regions[region.data])).for_each(|region| found[region.data].push(body.id));
        }
        found
    }
}
