//! Turns what each step saw into events and forces, by comparing it with the step before.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::World;
use super::hits::Hits;
use crate::gpu::GpuWorld;
use crate::model::{BodyId, ContactForce, Event, JointId, Outcome, PairKind, PairReport, Result, StepEvents, validate};
use crate::platform::copy_on_write::CopyOnWrite;

/// Two bodies that touch, or a body and the sensor that it is in. Vectors are of the first body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Touch {
    pub is_sensed: bool,
    pub has_events: bool,
    pub point: Vec3,
    pub normal: Vec3,
    /// Along the normals and across them, N.
    pub forces: [Vec3; 2],
    /// On each body about its origin, N m.
    pub torques: [Vec3; 2],
}

#[derive(Debug, Default)]
pub(super) struct EventLog {
    /// A contact has the lower id first, and a sensor comes second.
    pub touches: BTreeMap<[BodyId; 2], Touch>,
    /// The sums over `touches`, once they have been asked for.
    forces: Option<HashMap<BodyId, [Vec3; 3]>>,
    /// Whether each joint is broken, and the number of steps before it was last anchored.
    pub joints: CopyOnWrite<BTreeMap<JointId, (bool, u64)>>,
    pub hits: Hits,
    /// Removed bodies that asked for hits: the least speed, and the last step that each was in.
    departed: HashMap<BodyId, (f32, u64)>,
    pub events: Vec<Event>,
    /// What the parts so far of the present step have told.
    parts: StepEvents,
}

impl EventLog {
    /// What the next step is compared with.
    pub fn without_events(&self) -> Self {
        Self {
            touches: self.touches.clone(),
            forces: None,
            joints: self.joints.clone(),
            hits: self.hits.clone(),
            departed: self.departed.clone(),
            events: Vec::new(),
            parts: self.parts.clone(),
        }
    }

    /// Steps that are still in flight may yet tell of a break that this undoes.
    pub fn mend(&mut self, joint: JointId, step: u64) {
        self.joints.insert(joint, (false, step));
    }

    /// Steps that are still in flight may yet tell of its hits.
    pub fn depart(&mut self, body: BodyId, hit_speed: Option<f32>, step: u64) {
        self.departed.extend(hit_speed.map(|speed| (body, (speed, step))));
    }

    /// The force along the normals and that across them, N, and the torque, N m.
    pub fn force_on(&mut self, id: BodyId) -> [Vec3; 3] {
        let sums = self.forces.get_or_insert_with(|| {
            let mut sums = HashMap::<_, [Vec3; 3]>::new();
            for (bodies, Touch { forces: [along, across], torques, .. }) in &self.touches {
                for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
                    let sum = sums.entry(bodies[side]).or_default();
                    *sum = [sum[0] + sign * along, sum[1] + sign * across, sum[2] + torques[side]];
                }
            }
            sums
        });
        sums.get(&id).copied().unwrap_or_default()
    }

    /// `hit_speed` gives the least that a body asks to be told of, m/s.
    fn take_in(
        &mut self,
        StepEvents { step, time_step, mut pair_reports, mut breaks, .. }: StepEvents,
        hit_speed: impl Fn(BodyId) -> f32,
    ) {
        for report in pair_reports
            .iter_mut()
            .filter(|report| report.kind != PairKind::Sensed && report.bodies[0] > report.bodies[1])
        {
            report.bodies.reverse();
            report.torques.reverse();
            (report.normal, report.impulse) = (-report.normal, -report.impulse);
        }
        // Sums in this order are the same in every run.
        pair_reports.sort_unstable_by_key(|one| {
            (one.bodies, [one.point, one.normal, one.impulse].map(|vector| vector.to_array().map(f32::to_bits)))
        });
        let hits = self.hits.take_in(step, &pair_reports, hit_speed);
        pair_reports.retain(|report| !matches!(report.kind, PairKind::Hit { .. }));
        let mut before = std::mem::take(&mut self.touches);
        let mut began = Vec::new();
        for pair in pair_reports.chunk_by(|one, other| one.bodies == other.bodies) {
            let bodies = pair[0].bodies;
            let Some(touch) = touch_of(pair, before.get(&bodies), time_step as f32) else { continue };
            if before.remove(&bodies).is_none() {
                let (point, normal, impulse) =
                    (touch.point.into(), touch.normal.into(), touch.forces[0].length() * time_step as f32);
                began.extend(touch.is_sensed.then_some(Event::SensorEntered {
                    step,
                    sensor: bodies[1],
                    body: bodies[0],
                }));
                began.extend(touch.has_events.then_some(Event::ContactBegan { step, bodies, point, normal, impulse }));
            }
            self.touches.insert(bodies, touch);
        }
        for (bodies, Touch { is_sensed, has_events, point, normal, .. }) in before {
            self.events.extend(is_sensed.then_some(Event::SensorLeft { step, sensor: bodies[1], body: bodies[0] }));
            self.events.extend(has_events.then_some(Event::ContactEnded {
                step,
                bodies,
                point: point.into(),
                normal: normal.into(),
            }));
        }
        self.events.extend(began.into_iter().chain(hits));
        breaks.sort_unstable_by_key(|broken| broken.0);
        for (joint, [force, torque]) in breaks {
            self.events.push(Event::JointBroke { step, joint, force, torque });
            self.joints.entry(joint).and_modify(|state| *state = (state.1 < step, state.1));
        }
        self.forces = None;
    }
}

/// Bodies begin to touch when they push or pull each other, and go on until they are clearly apart.
fn touch_of(pair: &[PairReport], before: Option<&Touch>, time_step: f32) -> Option<Touch> {
    match (pair[0].kind, before) {
        (PairKind::Sensed, _) => return Some(Touch { is_sensed: true, ..Touch::default() }),
        (PairKind::Sleeping, Some(before)) => return Some(Touch { has_events: pair[0].has_events, ..*before }),
        _ => {}
    }
    let load = |report: &PairReport| report.impulse.dot(report.normal);
    let strongest = pair.iter().max_by(|one, other| load(one).abs().total_cmp(&load(other).abs()))?;
    let is_near = pair.iter().any(|report| report.kind == PairKind::Contact { is_near: true });
    let normal_force = pair.iter().map(|report| report.normal * load(report)).sum::<Vec3>() / time_step;
    let forces = [normal_force, pair.iter().map(|report| report.impulse).sum::<Vec3>() / time_step - normal_force];
    let PairReport { has_events, point, normal, .. } = *strongest;
    (load(strongest) != 0.0 || (is_near && before.is_some())).then_some(Touch {
        is_sensed: false,
        has_events,
        point,
        normal,
        forces,
        torques: [0, 1].map(|side| pair.iter().map(|report| report.torques[side]).sum::<Vec3>() / time_step),
    })
}

impl World {
    pub(super) fn take_in_outcomes(&mut self) {
        for outcome in self.backend.take_outcomes() {
            match outcome {
                Outcome::Step(events) => self.take_in_collision_step(events),
                Outcome::Room(has_room) => self.take_in_room(has_room),
            }
        }
    }

    fn take_in_collision_step(&mut self, events: StepEvents) {
        let (step, part) = (events.step, events.part);
        self.overlap_watch.follow(&events);
        let sensed = events.pair_reports.iter().filter(|report| report.kind == PairKind::Sensed);
        let sensed = sensed.map(|report| report.bodies).collect();
        self.event_log.parts.add(events);
        if part.is_last() {
            let whole = std::mem::take(&mut self.event_log.parts);
            let mut departed = std::mem::take(&mut self.event_log.departed);
            let hit_speed = |id: BodyId| {
                let present = self.bodies.get(id.slot, id.generation).map(|body| body.hit_speed);
                present.or_else(|| Some(departed.get(&id)?.0)).unwrap_or(f32::INFINITY)
            };
            self.event_log.take_in(whole, hit_speed);
            // A hit that a step leaves unfinished is told in the next.
            departed.retain(|_, &mut (_, last)| last >= step);
            self.event_log.departed = departed;
        }
        self.drain(step, sensed);
        if part.is_last() {
            self.feed_meters();
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        self.backend.on_gpu(GpuWorld::poll)?;
        self.take_in_outcomes();
        Ok(())
    }

    /// The events of the steps that have completed since this was last called, in order. They are kept until then, and
    /// none is lost. It does not wait for the GPU: call [`wait`](Self::wait) first to get those of every step so far.
    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        self.catch_up().map(|()| std::mem::take(&mut self.event_log.events))
    }

    /// The force of a body's contacts in the last completed step; for a sleeper, that with which it fell asleep. The
    /// body must [ask for it](crate::BodyDefinition::with_contact_force). It does not wait for the GPU.
    pub fn contact_force(&mut self, id: BodyId) -> Result<ContactForce> {
        Ok(self.contact_forces(&[id])?[0])
    }

    /// [`contact_force`](Self::contact_force) for many bodies, all of the same step.
    pub fn contact_forces(&mut self, ids: &[BodyId]) -> Result<Vec<ContactForce>> {
        for &id in ids {
            if !self.definition(id)?.is_reported() {
                let problem = "is measured only for a body made `with_contact_force(true)`";
                return Err(validate::invalid("contact_force", problem));
            }
        }
        self.catch_up()?;
        let forces = ids.iter().map(|&id| self.event_log.force_on(id).map(Into::into));
        Ok(forces.map(|[normal, friction, torque]| ContactForce { normal, friction, torque }).collect())
    }

    /// Whether a joint had broken by the last completed step. It does not wait for the GPU.
    pub fn is_broken(&mut self, id: JointId) -> Result<bool> {
        self.joint_definition(id)?;
        self.catch_up().map(|()| self.event_log.joints.get(&id).is_some_and(|state| state.0))
    }
}
