//! Follows the point at which two bodies touch, as it moves over them within a step.
//!
//! A contact's arms and its bodies' inertia hold for the whole step. A coin that rolls on its rim would then meet a new
//! contact in each step with a jolt, and a turntable would carry its load along the tangent. So what the true point
//! slips by, beyond the contact's own, is added to the contact.

use glam::DVec3;

use super::rows::Constraint;
use crate::cpu::body::Body;
use crate::cpu::integrate::rotation::tumble;
use crate::cpu::narrowphase::manifold::Manifold;
use crate::cpu::shapes::pieces::piece;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::{ON_RIM_FROM, ON_RIM_UNTIL, RIM_STRAY};
use crate::model::{BodyKind, Pose, Shape};

/// Before each substep's iterations.
pub fn follow(bodies: &[Body], constraints: &mut [Constraint], motions: &[Motion], substep: f64) {
    for Constraint { manifold, .. } in constraints.iter_mut().filter(|one| !one.manifold.is_ball_contact(bodies)) {
        let (pair, motions) = (manifold.bodies.map(|slot| &bodies[slot]), manifold.bodies.map(|slot| &motions[slot]));
        let risen = substep * manifold.surface_velocity.dot(manifold.normal);
        manifold.points.iter_mut().for_each(|point| point.separation += risen);
        let belts = (pair[0].surface_velocity() - pair[1].surface_velocity()).reject_from_normalized(manifold.normal);
        manifold.surface_velocity =
            belts + on_platform(pair, motions, manifold, substep) + on_rim(pair[0], motions[0], manifold, substep);
    }
}

/// The point goes with the narrower body, while the wider turns beneath it. Only machines are followed.
fn on_platform(pair: [&Body; 2], motions: [&Motion; 2], manifold: &Manifold, substep: f64) -> DVec3 {
    let [one, other] = pair.map(|body| body.measures.outer);
    let is_machine = match pair[1].definition.kind {
        BodyKind::Static => false,
        BodyKind::Kinematic => true,
        BodyKind::Dynamic => pair.iter().any(|body| body.is_articulated) && one.max(other) > 2.0 * one.min(other),
    };
    let [first, second] = motions.map(|motion| motion.moved.linear + 0.5 * substep * motion.velocity.linear);
    let spin = motions[usize::from(other >= one)].velocity.angular.project_onto_normalized(manifold.normal);
    let way = pair[0].way_from(pair[1]) + first - second - (manifold.arms[1] - manifold.arms[0]);
    way.cross(spin) * f64::from(is_machine)
}

/// The point runs round the rim of a cylinder. On its side or on its end, that touches at more than a point.
fn on_rim(body: &Body, motion: &Motion, manifold: &Manifold, substep: f64) -> DVec3 {
    let is_on_rim = matches!(body.shape(), Shape::Cylinder { .. })
        && (ON_RIM_FROM..ON_RIM_UNTIL).contains(&(body.rotation * DVec3::Y).dot(manifold.normal).abs());
    if !is_on_rim || motion.rotation.is_some() || body.definition.free_axes() != DVec3::ONE {
        return DVec3::ZERO;
    }
    let (spin, taken) = (motion.velocity.angular, manifold.points[0].arm);
    let (rotation, true_spin) = tumble(body, body.rotation, motion.moved.angular + 0.5 * substep * spin, spin, 2);
    let arm = piece(body.shape(), Pose { position: DVec3::ZERO, rotation }, 0).support(-manifold.normal);
    let trust = (2.0 - arm.distance(taken) / (RIM_STRAY * body.half_extents().x)).clamp(0.0, 1.0);
    trust * (true_spin.cross(arm) - spin.cross(taken))
}
