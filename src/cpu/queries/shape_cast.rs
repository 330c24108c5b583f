//! What a moving shape meets first, by looking at every body.

use glam::{DVec3, Vec3};

use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::shapes::gjk::{Separation, separation};
use crate::cpu::shapes::pieces::{Piece, index_of_leaf, piece};
use crate::model::tuning::{CAST_GAP, RAY_STEPS};
use crate::model::{Cast, CastHit, Pose};

/// How far a shape at zero goes before it meets a piece, and how they then lie.
fn stop_at(own: &Piece<'_>, size: f64, piece: &Piece<'_>, direction: DVec3, length: f64) -> Option<(f64, Separation)> {
    let mut distance = 0.0;
    for attempt in 0..4 * RAY_STEPS {
        let found = separation(own, &piece.shifted(-distance * direction), size);
        let (rate, touches) = (found.normal.dot(direction), found.gap <= CAST_GAP * size);
        if if length == 0.0 { found.gap < 0.0 } else { touches && (rate < -CAST_GAP || attempt > 0) } {
            return Some((distance, found));
        }
        distance -= found.gap / rate;
        if touches || rate >= 0.0 || distance > length {
            break;
        }
    }
    None
}

impl CpuWorld {
    pub fn cast_shape(&self, cast: &Cast) -> Option<CastHit> {
        let (pose, measures) = (cast.region.pose(), cast.region.shape.measures());
        let (direction, length) = (Vec3::from(cast.direction).as_dvec3(), f64::from(cast.length));
        let own = &piece(&cast.region.shape, Pose { position: DVec3::ZERO, ..pose }, 0);
        let is_near = |body: &&Body| {
            let apart = body.position - pose.position;
            let aside = apart.distance(direction * apart.dot(direction).clamp(0.0, length));
            body.measures.outer == 0.0 || aside <= 1.001 * (body.measures.outer + measures.outer)
        };
        let seen = self.bodies.iter().filter(|body| body.takes_part() && cast.admits(body.id, &body.definition));
        let stops = seen.filter(is_near).flat_map(|body| {
            let pieces = body.pieces_along(pose.position, direction * length, 1.001 * measures.outer).into_iter();
            pieces.filter_map(move |piece| {
                Some((stop_at(own, measures.size, &piece, direction, length)?, body, piece.node))
            })
        });
        let ((distance, found), body, node) = stops.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(cast.hit(
            body.id,
            index_of_leaf(body.shape(), node),
            distance,
            found.point + distance * direction,
            found.normal.as_vec3().into(),
            found.gap,
        ))
    }
}
