//! Sinks remove bodies and feeds insert them, in one of two ways that give the same bits.
//!
//! The host can do it, and wait for the GPU each time. Or the GPU does it, and the host follows in its books by the same
//! rules as word arrives. Until it has caught up, nothing else may touch the world.

use std::collections::VecDeque;

use super::{Backend, World};
use crate::model::{BodyDefinition, BodyId, BodyKind, Candidate, Result};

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

/// One that the GPU has not yet answered.
#[derive(Debug)]
struct Offer {
    feed: usize,
    quota: u64,
    bodies: Vec<BodyDefinition>,
    /// No more than this can enter.
    most: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Traffic {
    /// In order.
    sinks: Vec<BodyId>,
    is_on_gpu: bool,
    offers: VecDeque<Offer>,
    pub drained: Vec<Drained>,
    /// By feed.
    pub admitted: Vec<u64>,
}

impl Traffic {
    /// Takes note that an offer's first bodies with room enter, as far as the quota goes, and tells which those are.
    fn admit(&mut self, feed: usize, quota: u64) -> impl FnMut(bool) -> bool {
        let admitted = &mut self.admitted[feed];
        move |has_room| {
            let enters = has_room && *admitted < quota;
            *admitted += u64::from(enters);
            enters
        }
    }
}

impl World {
    /// Until `end_traffic`, the sensors among `sinks` remove the dynamic bodies that they sense.
    pub(crate) async fn begin_traffic(
        &mut self,
        mut sinks: Vec<BodyId>,
        feeds: usize,
        prefers_gpu: bool,
    ) -> Result<()> {
        sinks.retain(|&sink| self.contains(sink));
        sinks.sort_unstable();
        if !sinks.is_empty() {
            // Steps that were taken before this had no sinks.
            self.wait_async().await?;
        }
        // With an overlap limit, every step waits anyway.
        let is_worthwhile = prefers_gpu && self.settings.overlap_limit().is_none() && sinks.len() + feeds > 0;
        let is_on_gpu = match &mut self.backend {
            Backend::Gpu(world) if is_worthwhile => {
                world.open_gates(sinks.iter().map(|sink| sink.slot).collect(), feeds)
            }
            _ => false,
        };
        self.traffic = Traffic { sinks, is_on_gpu, admitted: vec![0; feeds], ..Traffic::default() };
        Ok(())
    }

    pub(crate) async fn step_with_traffic(&mut self) -> Result<()> {
        self.step_async().await?;
        if self.traffic.is_on_gpu || self.traffic.sinks.is_empty() { Ok(()) } else { self.wait_async().await }
    }

    /// The bodies that a feed is known to have let in. More may be on their way.
    pub(crate) fn admitted(&self, feed: usize) -> u64 {
        self.traffic.admitted[feed]
    }

    /// Inserts the first bodies that have room, until the feed has let in `quota` since the traffic began.
    pub(crate) async fn offer(&mut self, feed: usize, quota: u64, mut bodies: Vec<Candidate>) -> Result<()> {
        let periods = self.settings.periods();
        for Candidate { body, region, .. } in &mut bodies {
            region.position += super::bodies::admit(body, &periods)?;
            region.validate()?;
        }
        let most = quota.saturating_sub(self.admitted(feed)).min(bodies.len() as u64) as usize;
        if most == 0 {
            return Ok(());
        }
        if let (Backend::Gpu(world), true) = (&mut self.backend, self.traffic.is_on_gpu) {
            let slots = self.bodies.end_after(most + self.traffic.offers.iter().map(|offer| offer.most).sum::<usize>());
            let numbers = [feed as u32, quota.min(u32::MAX.into()) as u32];
            if slots <= Self::MAX_BODIES as u64 && world.offer(&self.settings, numbers, &bodies, slots).is_ok() {
                let bodies = bodies.into_iter().map(|candidate| candidate.body).collect();
                self.traffic.offers.push_back(Offer { feed, quota, bodies, most });
                return Ok(());
            }
            // Those that really enter may still fit.
            self.take_over_traffic().await?;
        }
        let regions: Vec<_> = bodies.iter().map(|candidate| candidate.region.clone()).collect();
        let found = self.answer_async(|world| world.request_overlaps(&regions)).await?;
        let is_clear = |index: u32| found[index as usize].is_empty();
        let has_room = |(candidate, index): &(Candidate, u32)| {
            is_clear(*index) && !candidate.rivals.iter().any(|&rival| is_clear(rival))
        };
        let entering = bodies.into_iter().zip(0..).filter(has_room).map(|(candidate, _)| candidate.body);
        let count = self.insert_batch(entering.take(quota.saturating_sub(self.admitted(feed)) as usize))?.len();
        self.traffic.admitted[feed] += count as u64;
        Ok(())
    }

    /// Brings the books up to date, and leaves what follows to the host.
    async fn take_over_traffic(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        let (Backend::Gpu(world), true) = (&mut self.backend, self.traffic.is_on_gpu) else { return outcome };
        // An error drops the jobs after it, but those before it may still be running.
        while world.is_busy() && !(self.traffic.sinks.is_empty() && self.traffic.offers.is_empty()) {
            outcome = outcome.and(world.wait_async().await).and(world.collect());
        }
        self.take_in_news();
        self.traffic.is_on_gpu = false;
        self.backend.on_gpu(|world| {
            self.traffic.offers.drain(..).flat_map(|offer| offer.bodies).for_each(|body| world.withdraw(&body));
            world.close_gates(self.bodies.entries.len() as u32);
            outcome
        })
    }

    /// What came and went, even if there was an error.
    pub(crate) async fn end_traffic(&mut self) -> (Traffic, Result<()>) {
        let outcome = self.take_over_traffic().await;
        (std::mem::take(&mut self.traffic), outcome)
    }

    /// Removes the bodies that were in a sink in the step that the journal has just taken in.
    pub(super) fn drain(&mut self, step: u64) {
        if self.traffic.sinks.is_empty() {
            return;
        }
        let time = self.epoch.0 + (step as f64 - self.epoch.1 as f64) * self.settings.time_step();
        let sensed = self.journal.touches.iter().filter(|touch| touch.1.is_sensed).map(|touch| *touch.0);
        let in_sinks: Vec<_> = sensed.filter(|[_, sensor]| self.traffic.sinks.binary_search(sensor).is_ok()).collect();
        for [body, sink] in in_sinks {
            if let Some(definition) = self.definition(body).ok().filter(|body| body.kind == BodyKind::Dynamic) {
                self.traffic.drained.push(Drained { sink, time, mass: definition.mass() });
                self.discharge(body, !self.traffic.is_on_gpu);
            }
        }
    }

    /// Enters in the books the bodies that the GPU has inserted from the oldest offer.
    pub(super) fn take_in_room(&mut self, has_room: Vec<bool>) {
        let Some(Offer { feed, quota, bodies, .. }) = self.traffic.offers.pop_front() else { return };
        let enters: Vec<_> = has_room.into_iter().map(self.traffic.admit(feed, quota)).collect();
        for (body, enters) in bodies.into_iter().zip(enters) {
            match &mut self.backend {
                Backend::Gpu(world) if !enters => world.withdraw(&body),
                _ => drop(self.enrol(body)),
            }
        }
    }
}
