//! What a step tells of the bodies that are reported on, and of sensors.

use glam::{DVec3, Vec3};

use super::CpuWorld;
use super::approach::Approach;
use super::bounds::Horizon;
use super::pairs::may_sense;
use super::piece_contacts::candidates;
use super::rows::Constraint;
use super::separation::encounter;
use super::warm_start::is_dormant;
use crate::model::tuning::{AHEAD, SKIN};
use crate::model::{Meeting, RawContact, Sighting};

impl CpuWorld {
    fn sighting(&self, slots: [usize; 2], meeting: Meeting) -> Sighting {
        let bodies = slots.map(|slot| &self.bodies[slot]);
        let has_events = bodies.iter().any(|body| body.definition.has_contact_events);
        Sighting {
            bodies: bodies.map(|body| body.id),
            meeting,
            has_events,
            point: Vec3::ZERO,
            normal: Vec3::ZERO,
            impulse: Vec3::ZERO,
        }
    }

    /// The history has no point, so that of the body's bounding box is taken.
    fn dormant_sighting(&self, contact: &RawContact, time_step: f64) -> Sighting {
        let (slots, force) = (contact.slots.map(|slot| slot as usize), DVec3::from(contact.force));
        let (body, normal) =
            (&self.bodies[slots[0]], DVec3::from(contact.normal).normalize_or(force.normalize_or_zero()));
        let reach = body.support(normal).min(body.measures.outer);
        let [point, normal, impulse] = [body.position - reach * normal, normal, force * time_step].map(DVec3::as_vec3);
        Sighting { point, normal, impulse, ..self.sighting(slots, Meeting::Dormant) }
    }

    /// Taken before the bodies move.
    pub(super) fn sightings(
        &self,
        pairs: &[[usize; 2]],
        constraints: &[Constraint],
        horizon: &Horizon,
    ) -> Vec<Sighting> {
        let is_reported = |slots: &[usize; 2]| slots.iter().any(|&slot| self.bodies[slot].definition.is_reported());
        let contacts =
            constraints.iter().filter(|constraint| is_reported(&constraint.manifold.bodies)).map(|constraint| {
                let manifold = &constraint.manifold;
                let gap = manifold.points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min);
                let point =
                    self.bodies[manifold.bodies[0]].position + manifold.arms[0] - gap.max(0.0) * manifold.normal;
                let [point, normal, impulse] = [point, manifold.normal, constraint.delivered].map(DVec3::as_vec3);
                Sighting {
                    point,
                    normal,
                    impulse,
                    ..self.sighting(manifold.bodies, Meeting::Contact { is_near: gap < 0.5 * SKIN * manifold.size })
                }
            });
        let remembered = self.history.values().filter(|contact| is_dormant(contact, &self.bodies));
        let dormant = remembered.filter(|contact| is_reported(&contact.slots.map(|slot| slot as usize)));
        let is_sensed = |&[visitor, sensor]: &[usize; 2]| {
            may_sense(&self.bodies[sensor], &self.bodies[visitor]) && {
                let approach = Approach::new(&self.bodies[visitor], &self.bodies[sensor], horizon);
                let meets = |[first, second]: &[_; 2]| {
                    encounter(first, second, approach.drift / AHEAD, approach.size).1.gap <= 1e-4 * approach.size
                };
                candidates(&approach).iter().any(meets)
            }
        };
        let sensed = pairs.iter().flat_map(|&[one, other]| [[one, other], [other, one]]).filter(is_sensed);
        let others = dormant.map(|contact| self.dormant_sighting(contact, horizon.time));
        contacts.chain(others).chain(sensed.map(|slots| self.sighting(slots, Meeting::Sensed))).collect()
    }
}
