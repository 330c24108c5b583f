//! The bodies that overlap a region, by looking at every body.

use glam::DVec3;

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::shapes::gjk::separation;
use crate::cpu::shapes::pieces::{Piece, piece};
use crate::model::{BodyId, Pose, Region};

impl CpuWorld {
    pub fn overlaps(&self, region: &Region) -> Vec<BodyId> {
        let (pose, measures) = (region.pose(), region.shape.measures());
        let own = piece(&region.shape, Pose { position: DVec3::ZERO, ..pose }, 0);
        let is_in = |body: &&Body| {
            let is_near = body.measures.outer == 0.0
                || body.position.distance(pose.position) <= body.measures.outer + measures.outer;
            let touches = |piece: &Piece<'_>| separation(&own, piece, measures.size.min(body.size())).gap <= 0.0;
            is_near && body.pieces_along(pose.position, DVec3::ZERO, measures.outer).iter().any(touches)
        };
        self.admitted(region.filter).filter(is_in).map(|body| body.id).collect()
    }
}
