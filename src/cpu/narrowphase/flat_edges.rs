//! An edge beyond which a mesh goes on flat, or bends towards a body, is no part of its surface.

use glam::DVec3;

use crate::cpu::shapes::pieces::{Piece, Solid};
use crate::model::tuning::ON_FACE;

/// The normal of a triangle's face, if `normal` leans over its edges only where they are hidden. Nor does one count that
/// the first piece cannot reach. With it, whether one of those edges is a valley.
pub fn flat_face(first: &Piece<'_>, second: &Piece<'_>, normal: DVec3) -> Option<(DVec3, bool)> {
    let Solid::Triangle(triangle) = second.solid else { return None };
    let (corners, between) = (triangle.wide(), first.pose.position - second.pose.position);
    let [local, centre] = [normal, between].map(|vector| second.pose.rotation.inverse() * vector);
    let heights = DVec3::from(corners.map(|corner| corner.dot(local)));
    let near_top = heights.max_element() - 1e-4 * (corners[0].distance(corners[1]) + corners[0].distance(corners[2]));
    let leans_over = |edge: usize| {
        let outward = triangle.outward(edge).normalize();
        outward.dot(local) > 0.0
            && heights[edge].max(heights[(edge + 1) % 3]) >= near_top
            && outward.dot(corners[edge] - corners[0] - centre) < first.half_extents().length()
    };
    let face = second.face_towards(between).0;
    let up = second.pose.rotation.inverse() * face;
    // A ridge looks like a valley from beneath, so the first piece must be in front of both triangles.
    let rise_at = |edge: usize| f64::from(triangle.bends[edge][1]) * up.dot(triangle.area()).signum();
    let is_hidden = |edge: usize| {
        let (cosine, rise) = (f64::from(triangle.bends[edge][0]), rise_at(edge));
        rise >= 0.0 && (centre + corners[0] - corners[edge]).dot(cosine * up - rise * triangle.outward(edge)) > 0.0
    };
    let is_flat = (0..3).all(|edge| is_hidden(edge) || !leans_over(edge));
    let is_valley = (0..3).any(|edge| leans_over(edge) && rise_at(edge) > 0.0);
    (is_flat && face.dot(normal) < 1.0 - ON_FACE).then_some((face, is_valley))
}
