//! Rays, casts, regions and sums, by looking at every body.

use glam::{DVec3, Vec3};

use super::CpuWorld;
use super::body::Body;
use super::pieces::{Piece, Solid, piece};
use super::separation::{Separation, separation};
use crate::model::tuning::{CAST_GAP, CAST_GRAZE, RAY_STEPS};
use crate::model::{BodyId, Cast, CastHit, Filter, Pose, Ray, RayHit, Region, Settings, Totals, status};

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

/// How far a shape at zero goes before it meets a piece, and how they then lie.
fn stop_at(own: &Piece<'_>, size: f64, piece: &Piece<'_>, direction: DVec3, length: f64) -> Option<(f64, Separation)> {
    let mut distance = 0.0;
    for attempt in 0..4 * RAY_STEPS {
        let found = separation(own, &piece.shifted(-distance * direction), size);
        let (rate, touches) = (found.normal.dot(direction), found.gap <= CAST_GAP * size);
        if if length == 0.0 { found.gap < 0.0 } else { touches && (rate < -CAST_GRAZE || attempt > 0) } {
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
    fn admitted(&self, filter: Filter) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(move |body| body.takes_part() && filter.admits(&body.definition))
    }

    pub fn cast(&self, ray: &Ray) -> Option<RayHit> {
        let (direction, length) = (Vec3::from(ray.direction).as_dvec3(), f64::from(ray.length));
        let is_near = |body: &&Body| {
            body.measures.outer == 0.0
                || (body.position - ray.origin).cross(direction).length() <= 1.001 * body.measures.outer
        };
        let hits = self.admitted(ray.filter).filter(is_near).flat_map(|body| {
            let pieces = body.pieces_along(ray.origin, direction * length, 1e-6 * body.measures.outer);
            pieces.into_iter().filter_map(move |piece| Some((cast_at(&piece, direction)?, body.id)))
        });
        let ((distance, normal), body) = hits.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        (distance <= length).then(|| ray.hit(body, distance, normal.as_vec3().into()))
    }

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
            pieces.filter_map(move |piece| Some((stop_at(own, measures.size, &piece, direction, length)?, body.id)))
        });
        let ((distance, found), body) = stops.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(cast.hit(body, distance, found.point + distance * direction, found.normal.as_vec3().into(), found.gap))
    }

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

    pub fn totals(&self, settings: &Settings) -> Totals {
        let mut totals = Totals::default();
        for body in self.bodies.iter().filter(|body| body.takes_part() && body.is_dynamic()) {
            let (mass, linear, angular) = (body.definition.mass(), body.velocity.linear, body.velocity.angular);
            let own = body.rotation * (body.rotation.inverse() * angular / body.definition.inverse_inertia());
            totals.awake += u32::from(body.status == status::AWAKE);
            totals.mass += mass;
            totals.kinetic_energy += 0.5 * (mass * linear.length_squared() + own.dot(angular));
            totals.potential_energy -=
                mass * body.gravity(Vec3::from(settings.gravity()).as_dvec3()).dot(body.position);
            totals.momentum = (DVec3::from(totals.momentum) + mass * linear).into();
            totals.angular_momentum =
                (DVec3::from(totals.angular_momentum) + own + mass * body.position.cross(linear)).into();
        }
        totals
    }
}
