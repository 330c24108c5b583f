//! What a ray meets first, by looking at every body.

use glam::{DVec3, Vec3};

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::shapes::pieces::{Piece, Solid, index_of_leaf};
use crate::model::tuning::RAY_STEPS;
use crate::model::{Ray, RayHit};

/// The distance and the normal, for a ray from zero.
fn cast_at(piece: &Piece<'_>, direction: DVec3) -> Option<(f64, DVec3)> {
    if let Solid::Triangle(_) = piece.solid {
        let normal = piece.face_towards(-piece.pose.position).0;
        let distance = normal.dot(piece.pose.position) / normal.dot(direction);
        let is_inside = piece.nearest(distance * direction).1 <= 1e-9 * (1.0 + distance);
        return (normal.dot(direction) < 0.0 && is_inside).then_some((distance, normal));
    }
    // Distance along a line is convex, so Newton's step never passes the surface.
    let mut distance = 0.0;
    for attempt in 0..4 * RAY_STEPS {
        let (normal, gap) = piece.nearest(distance * direction);
        let rate = normal.dot(direction);
        if rate >= 0.0 || (attempt == 0 && gap < 0.0) {
            break;
        } else if gap <= 1e-10 * (1.0 + distance) {
            return Some((distance, normal));
        }
        distance -= gap / rate;
    }
    None
}

impl CpuWorld {
    pub fn cast(&self, ray: &Ray) -> Option<RayHit> {
        let (direction, length) = (Vec3::from(ray.direction).as_dvec3(), f64::from(ray.length));
        let is_near = |body: &&Body| {
            body.measures.outer == 0.0
                || (body.position - ray.origin).cross(direction).length() <= 1.001 * body.measures.outer
        };
        let hits = self.admitted(ray.filter).filter(is_near).flat_map(|body| {
            let pieces = body.pieces_along(ray.origin, direction * length, 1e-6 * body.measures.outer);
            pieces.into_iter().filter_map(move |piece| Some((cast_at(&piece, direction)?, body, piece.node)))
        });
        let ((distance, normal), body, node) = hits.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        (distance <= length)
            .then(|| ray.hit(body.id, index_of_leaf(body.shape(), node), distance, normal.as_vec3().into()))
    }
}
