//! The pairs of convex pieces that may touch, from the BVHs of meshes and compounds.

use glam::{DMat3, DVec3};

use super::approach::Approach;
use crate::cpu::shapes::pieces::{Piece, pieces_near};
use crate::model::Shape;

/// Whether the boxes of two pieces stay the margin apart along one of their own axes.
fn are_apart(pieces: [&Piece<'_>; 2], approach: &Approach<'_>) -> bool {
    let between = pieces[0].pose.position - pieces[1].pose.position + 0.5 * approach.along;
    pieces.iter().flat_map(|piece| DVec3::AXES.map(|axis| piece.pose.rotation * axis)).any(|axis| {
        let spans = pieces.map(|piece| (piece.pose.rotation.inverse() * axis).abs().dot(piece.half_extents()));
        between.dot(axis).abs() - spans[0] - spans[1] - 0.5 * approach.along.dot(axis).abs() > approach.margin
    })
}

/// The pairs of pieces that may touch, in world axes from the first body's centre.
pub fn candidates<'a>(approach: &Approach<'a>) -> Vec<[Piece<'a>; 2]> {
    let (first, second) = (approach.first, approach.second);
    let into_second = second.rotation.inverse();
    let near_part = |part: Piece<'a>| {
        let axes = DMat3::from_quat(into_second * part.pose.rotation).abs();
        let half = axes * (part.half_extents() - part.skin()) + part.skin() + approach.margin;
        let start = into_second * (part.pose.position + approach.between);
        let found = pieces_near(second.shape(), second.seen_from(first), start, into_second * approach.along, half);
        let is_near = move |piece: &Piece<'_>| {
            !matches!(second.shape(), Shape::Compound(_)) || !are_apart([&part, piece], approach)
        };
        found.into_iter().filter(is_near).map(move |piece| [part, piece])
    };
    first.pieces_from(first.position).into_iter().flat_map(near_part).collect()
}
