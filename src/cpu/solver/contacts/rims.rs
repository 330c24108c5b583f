//! Follows the point at which a cylinder's rim touches, as it runs round within a step.
//!
//! A contact's arms and its bodies' inertia hold for the whole step. A coin that rolls on its rim would then meet a new
//! contact in each step with a jolt. So what the true point slips by, beyond the contact's own, is added to the
//! contact.

use glam::DVec3;

use super::rows::Constraint;
use crate::cpu::body::Body;
use crate::cpu::integrate::rotation::tumble;
use crate::cpu::shapes::pieces::piece;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::{ON_RIM_FROM, ON_RIM_UNTIL, RIM_STRAY};
use crate::model::{Pose, Shape};

/// Before each substep's iterations.
pub fn follow(bodies: &[Body], constraints: &mut [Constraint], motions: &[Motion], substep: f64) {
    for Constraint { manifold, .. } in constraints {
        let (body, motion, normal) = (&bodies[manifold.bodies[0]], &motions[manifold.bodies[0]], manifold.normal);
        // On its side or on its end, it touches at more than a point.
        let is_on_rim = matches!(body.shape(), Shape::Cylinder { .. })
            && (ON_RIM_FROM..ON_RIM_UNTIL).contains(&(body.rotation * DVec3::Y).dot(normal).abs());
        let is_conveyed = manifold.bodies.iter().any(|&slot| bodies[slot].definition.surface_velocity() != [0.0; 3]);
        if !is_on_rim || is_conveyed || motion.rotation.is_some() || body.definition.free_axes() != DVec3::ONE {
            continue;
        }
        let (spin, taken) = (motion.velocity.angular, manifold.points[0].arm);
        let (rotation, true_spin) = tumble(body, body.rotation, motion.moved.angular + 0.5 * substep * spin, spin, 2);
        let arm = piece(body.shape(), Pose { position: DVec3::ZERO, rotation }, 0).support(-normal);
        let trust = (2.0 - arm.distance(taken) / (RIM_STRAY * body.half_extents().x)).clamp(0.0, 1.0);
        let risen = substep * manifold.surface_velocity.dot(normal);
        manifold.points.iter_mut().for_each(|point| point.separation += risen);
        manifold.surface_velocity = trust * (true_spin.cross(arm) - spin.cross(taken));
    }
}
