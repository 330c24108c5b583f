//! Sinks remove bodies, and emitters insert them.
//!
//! The back end does both by itself, and the host follows in its books by the same rules as word arrives. From
//! `begin_flow` until `end_flow`, nothing but steps and spawns may touch the world.

use std::collections::VecDeque;

use super::{Backend, World};
use crate::model::{BodyDefinition, BodyId, BodyKind, Candidate, Quota, Result, Spawn, validate};

/// A body that a sink removed.
#[derive(Debug)]
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene counts them"))]
pub(crate) struct Drained {
    pub sink: BodyId,
    /// s.
    pub time: f64,
    /// kg.
    pub mass: f64,
}

/// What came and went since the flow began.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub drained: Vec<Drained>,
    /// By emitter.
    pub admitted: Vec<u64>,
}

/// A spawn that the back end has not yet answered.
#[derive(Debug)]
struct Open {
    /// Their counts are from when the flow began.
    quotas: Vec<Quota>,
    bodies: Vec<BodyDefinition>,
    /// No more than this can enter.
    most: usize,
}

#[derive(Debug, Default)]
pub(super) struct Emission {
    /// In order.
    sinks: Vec<BodyId>,
    spawns: VecDeque<Open>,
    flow: Flow,
    /// By emitter: the back end's count when the flow began.
    earlier: Vec<u64>,
}

impl Emission {
    /// All that it keeps between two flows.
    pub fn at_rest(&self) -> Self {
        Self { earlier: self.earlier.clone(), ..Self::default() }
    }
}

impl World {
    /// Until `end_flow`, the sensors among `sinks` remove the dynamic bodies that they sense.
    pub(crate) async fn begin_flow(&mut self, mut sinks: Vec<BodyId>, emitters: usize) -> Result<()> {
        sinks.retain(|&sink| self.contains(sink));
        sinks.sort_unstable();
        if !sinks.is_empty() {
            // Steps that were taken before this had no sinks.
            self.wait_async().await?;
        }
        self.backend.set_sinks(sinks.iter().map(|sink| sink.slot).collect());
        let emission = &mut self.emission;
        emission.earlier.resize(emission.earlier.len().max(emitters), 0);
        emission.flow.admitted.resize(emission.earlier.len(), 0);
        emission.sinks = sinks;
        Ok(())
    }

    /// The bodies that an emitter is known to have let in. More may be on their way.
    pub(crate) fn admitted(&self, emitter: usize) -> u64 {
        self.emission.flow.admitted[emitter]
    }

    /// Inserts the first bodies that have room, until each emitter has let in its quota since the flow began.
    pub(crate) async fn spawn(&mut self, mut spawn: Spawn) -> Result<()> {
        let periods = self.settings.periods();
        for Candidate { body, region, .. } in &mut spawn.bodies {
            region.position += crate::world::bodies::admit(body, &periods)?;
            region.validate()?;
        }
        let quotas = spawn.quotas.clone();
        for Quota { emitter, count, .. } in &mut spawn.quotas {
            let most = self.admitted(*emitter as usize) + u64::from(u32::MAX);
            *count = self.emission.earlier[*emitter as usize] + most.min(*count);
        }
        let most = match self.send(&spawn, &quotas) {
            Ok(most) => most,
            // Once it is known what came and went before, there may be room after all.
            Err(_) => self.wait_async().await.and_then(|()| self.send(&spawn, &quotas))?,
        };
        let bodies = spawn.bodies.into_iter().map(|candidate| candidate.body).collect();
        self.emission.spawns.extend((most > 0).then_some(Open { quotas, bodies, most }));
        Ok(())
    }

    /// Gives the most that can enter. If that is none, the back end does not hear of it.
    fn send(&mut self, spawn: &Spawn, quotas: &[Quota]) -> Result<usize> {
        let due = |quota: &Quota| quota.count.saturating_sub(self.admitted(quota.emitter as usize));
        let most: usize = quotas.iter().map(|quota| due(quota).min(quota.bodies.len() as u64) as usize).sum();
        if most > 0 {
            let slots = self.bodies.end_after(most + self.emission.spawns.iter().map(|open| open.most).sum::<usize>());
            validate::number("bodies", slots as f64, 0.0..=Self::MAX_BODIES as f64)?;
            self.backend.spawn(&self.settings, spawn, slots)?;
        }
        Ok(most)
    }

    /// Brings the books up to date. It tells what came and went even if there was an error.
    pub(crate) async fn end_flow(&mut self) -> (Flow, Result<()>) {
        let mut outcome = Ok(());
        if let Backend::Gpu(world) = &mut self.backend {
            // An error drops the jobs after it, but those before it may still be running.
            while world.is_busy() && !(self.emission.sinks.is_empty() && self.emission.spawns.is_empty()) {
                outcome = outcome.and(world.wait_async().await).and(world.collect());
            }
        }
        self.take_in_outcomes();
        let Emission { sinks, spawns, flow, earlier } = &mut self.emission;
        if let Backend::Gpu(world) = &mut self.backend {
            spawns.drain(..).flat_map(|open| open.bodies).for_each(|body| world.withdraw(&body));
            world.settle_slots(self.bodies.end_after(0) as u32);
        }
        sinks.clear();
        self.backend.set_sinks(Vec::new());
        earlier.iter_mut().zip(&flow.admitted).for_each(|(earlier, admitted)| *earlier += admitted);
        (std::mem::take(&mut self.emission.flow), outcome)
    }

    /// Takes out of the books the bodies that sinks removed in a step. `sensed` are bodies and their sensors.
    pub(super) fn drain(&mut self, step: u64, mut sensed: Vec<[BodyId; 2]>) {
        sensed.retain(|[_, sensor]| self.emission.sinks.binary_search(sensor).is_ok());
        sensed.sort_unstable();
        let time = self.epoch.0 + (step as f64 - self.epoch.1 as f64) * self.settings.time_step();
        for [body, sink] in sensed {
            if let Some(definition) = self.definition(body).ok().filter(|body| body.kind == BodyKind::Dynamic) {
                self.emission.flow.drained.push(Drained { sink, time, mass: definition.mass() });
                self.discharge(body, false);
            }
        }
    }

    /// Enters in the books the bodies that the back end has inserted from the oldest spawn.
    pub(super) fn take_in_room(&mut self, has_room: Vec<bool>) {
        let Some(Open { quotas, bodies, .. }) = self.emission.spawns.pop_front() else { return };
        let quotas =
            quotas.iter().flat_map(|quota| quota.bodies.clone().map(|_| (quota.emitter as usize, quota.count)));
        for ((body, has_room), (emitter, quota)) in bodies.into_iter().zip(has_room).zip(quotas) {
            if has_room && self.admitted(emitter) < quota {
                self.emission.flow.admitted[emitter] += 1;
                self.enrol(body);
            } else if let Backend::Gpu(world) = &mut self.backend {
                world.withdraw(&body);
            }
        }
    }
}
