//! What a step tells of the bodies that are reported on, and of sensors.

use glam::{DVec3, Vec3};

use crate::cpu::CpuWorld;
use crate::cpu::broadphase::pairs::may_sense;
use crate::cpu::broadphase::travel::Horizon;
use crate::cpu::common::spatial::Twist;
use crate::cpu::narrowphase::approach::Approach;
use crate::cpu::narrowphase::midphase::candidates;
use crate::cpu::shapes::time_of_impact::encounter;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::cpu::solver::warm_start::history::is_carried;
use crate::model::tuning::{AHEAD, SKIN};
use crate::model::{CollisionStep, PairKind, PairReport, RawContact, whole_blow};

impl CpuWorld {
    fn report(&self, slots: [usize; 2], kind: PairKind) -> PairReport {
        let bodies = slots.map(|slot| &self.bodies[slot]);
        let has_events = bodies.iter().any(|body| body.definition.has_contact_events);
        PairReport {
            bodies: bodies.map(|body| body.id),
            kind,
            has_events,
            point: Vec3::ZERO,
            normal: Vec3::ZERO,
            impulse: Vec3::ZERO,
            torques: [Vec3::ZERO; 2],
        }
    }

    /// The history has no point, so that of the body's bounding box is taken.
    fn sleeping_report(&self, contact: &RawContact, motions: &[Motion], time_step: f64) -> PairReport {
        let (slots, force) = (contact.slots.map(|slot| slot as usize), DVec3::from(contact.force));
        let (body, normal) =
            (&self.bodies[slots[0]], DVec3::from(contact.normal).normalize_or(force.normalize_or_zero()));
        let reach = body.support(normal).min(body.measures.outer);
        let [point, normal, impulse] = [body.position - reach * normal, normal, force * time_step].map(DVec3::as_vec3);
        // A ball contact from the GPU has only its rolling torque.
        let lever = if contact.normal == [0.0; 3] { -reach * normal.as_dvec3() } else { DVec3::ZERO };
        let first = Twist { linear: force, angular: DVec3::from(contact.torque) + lever.cross(force) } * time_step;
        let between = body.way_from(&self.bodies[slots[1]]);
        let second = Twist { angular: first.angular + between.cross(first.linear), ..first } * -1.0;
        PairReport {
            point,
            normal,
            impulse,
            torques: self.about_origins(slots, [first, second], motions),
            ..self.report(slots, PairKind::Sleeping)
        }
    }

    /// From the impulses about two bodies' centres of mass. One with a joint has made the step's turn by now.
    fn about_origins(&self, slots: [usize; 2], impulses: [Twist; 2], motions: &[Motion]) -> [Vec3; 2] {
        [0, 1].map(|side| {
            let body = &self.bodies[slots[side]];
            let centre = body.centre(motions[slots[side]].rotation.unwrap_or(body.rotation));
            (impulses[side].angular + centre.cross(impulses[side].linear)).as_vec3()
        })
    }

    /// Taken before the bodies move.
    pub fn pair_reports(
        &self,
        pairs: &[[usize; 2]],
        constraints: &[Constraint],
        motions: &[Motion],
        horizon: &Horizon,
        part: CollisionStep,
    ) -> Vec<PairReport> {
        let is_reported = |slots: &[usize; 2]| slots.iter().any(|&slot| self.bodies[slot].definition.is_reported());
        let contacts =
            constraints.iter().filter(|constraint| is_reported(&constraint.manifold.bodies)).map(|constraint| {
                let manifold = &constraint.manifold;
                let gap = manifold.least_gap();
                let point =
                    self.bodies[manifold.bodies[0]].position + manifold.arms[0] - gap.max(0.0) * manifold.normal;
                let [point, normal, impulse] =
                    [point, manifold.normal, constraint.delivered[0].linear].map(DVec3::as_vec3);
                PairReport {
                    point,
                    normal,
                    impulse,
                    torques: self.about_origins(manifold.bodies, constraint.delivered, motions),
                    ..self.report(manifold.bodies, PairKind::Contact { is_near: gap < 0.5 * SKIN * manifold.size })
                }
            });
        let hits = constraints.iter().filter(|constraint| constraint.blow.speed > 0.0).map(
            |Constraint { manifold, blow, .. }| {
                let (speed, normal) = (blow.speed as f32, manifold.normal.as_vec3());
                let impulse = normal * whole_blow(speed, blow.parts.map(|part| part as f32));
                let kind = PairKind::Hit { speed, is_early: blow.is_early, is_late: blow.is_going_on };
                PairReport { point: blow.point.as_vec3(), normal, impulse, ..self.report(manifold.bodies, kind) }
            },
        );
        let remembered = self.history.values().filter(|contact| part.index == 0 && is_carried(contact, &self.bodies));
        let sleeping = remembered.filter(|contact| is_reported(&contact.slots.map(|slot| slot as usize)));
        let is_sensed = |&[visitor, sensor]: &[usize; 2]| {
            let has_turn = self.bodies[visitor].effort.collision_steps >= part.fewest();
            has_turn && may_sense(&self.bodies[sensor], &self.bodies[visitor]) && {
                let approach = Approach::new(&self.bodies[visitor], &self.bodies[sensor], horizon);
                let meets = |[first, second]: &[_; 2]| {
                    encounter(first, second, approach.drift / AHEAD, approach.size).1.gap <= 1e-4 * approach.size
                };
                candidates(&approach).iter().any(meets)
            }
        };
        let sensed = pairs.iter().flat_map(|&[one, other]| [[one, other], [other, one]]).filter(is_sensed);
        let others = sleeping.map(|contact| self.sleeping_report(contact, motions, horizon.time));
        contacts.chain(hits).chain(others).chain(sensed.map(|slots| self.report(slots, PairKind::Sensed))).collect()
    }
}
