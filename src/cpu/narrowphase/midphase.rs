//! The pairs of convex pieces that may touch, from the BVHs of meshes and compounds.

use glam::DMat3;

use super::approach::Approach;
use crate::cpu::shapes::pieces::{Piece, pieces_near};

/// The pairs of pieces that may touch, in world axes from the first body's centre.
pub fn candidates<'a>(approach: &Approach<'a>) -> Vec<[Piece<'a>; 2]> {
    let (first, second) = (approach.first, approach.second);
    let into_second = second.rotation.inverse();
    let near_part = |part: Piece<'a>| {
        let axes = DMat3::from_quat(into_second * part.pose.rotation).abs();
        let half = axes * (part.half_extents() - part.skin()) + part.skin() + approach.margin;
        let start = into_second * (part.pose.position + approach.between);
        let found = pieces_near(second.shape(), second.seen_from(first), start, into_second * approach.along, half);
        found.into_iter().map(move |piece| [part, piece])
    };
    first.pieces_from(first.position).into_iter().flat_map(near_part).collect()
}
