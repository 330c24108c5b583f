//! Sinks remove bodies, and feeds insert them.
//!
//! The back end does both by itself, and the host follows in its books by the same rules as word arrives. From
//! `begin_traffic` until `end_traffic`, nothing but steps and offers may touch the world.

use std::collections::VecDeque;

use super::{Backend, World};
use crate::model::{BodyDefinition, BodyId, BodyKind, Candidate, Offer, Result, validate};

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

/// What came and went since the traffic began.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub drained: Vec<Drained>,
    /// By feed.
    pub admitted: Vec<u64>,
}

/// An offer that the back end has not yet answered.
#[derive(Debug)]
struct Open {
    feed: usize,
    quota: u64,
    bodies: Vec<BodyDefinition>,
    /// No more than this can enter.
    most: usize,
}

#[derive(Debug, Default)]
pub(super) struct Traffic {
    /// In order.
    sinks: Vec<BodyId>,
    offers: VecDeque<Open>,
    flow: Flow,
    /// By feed: the back end's count when the traffic began.
    earlier: Vec<u64>,
}

impl World {
    /// Until `end_traffic`, the sensors among `sinks` remove the dynamic bodies that they sense.
    pub(crate) async fn begin_traffic(&mut self, mut sinks: Vec<BodyId>, feeds: usize) -> Result<()> {
        sinks.retain(|&sink| self.contains(sink));
        sinks.sort_unstable();
        if !sinks.is_empty() {
            // Steps that were taken before this had no sinks.
            self.wait_async().await?;
        }
        self.backend.set_sinks(sinks.iter().map(|sink| sink.slot).collect());
        let traffic = &mut self.traffic;
        traffic.earlier.resize(traffic.earlier.len().max(feeds), 0);
        traffic.flow.admitted.resize(traffic.earlier.len(), 0);
        traffic.sinks = sinks;
        Ok(())
    }

    /// The bodies that a feed is known to have let in. More may be on their way.
    pub(crate) fn admitted(&self, feed: usize) -> u64 {
        self.traffic.flow.admitted[feed]
    }

    /// Inserts the first bodies that have room, until the feed has let in `quota` since the traffic began.
    pub(crate) async fn offer(&mut self, feed: usize, quota: u64, mut bodies: Vec<Candidate>) -> Result<()> {
        let periods = self.settings.periods();
        for Candidate { body, region, .. } in &mut bodies {
            region.position += crate::world::bodies::admit(body, &periods)?;
            region.validate()?;
        }
        let whole_quota = self.traffic.earlier[feed] + quota.min(self.admitted(feed) + u64::from(u32::MAX));
        let offer = Offer { feed: feed as u32, quota: whole_quota as u32, bodies };
        let most = match self.send(&offer, quota) {
            Ok(most) => most,
            // Once it is known what came and went before, there may be room after all.
            Err(_) => self.wait_async().await.and_then(|()| self.send(&offer, quota))?,
        };
        let bodies = offer.bodies.into_iter().map(|candidate| candidate.body).collect();
        self.traffic.offers.extend((most > 0).then_some(Open { feed, quota, bodies, most }));
        Ok(())
    }

    pub(super) fn has_open_offers(&self) -> bool {
        !self.traffic.offers.is_empty()
    }

    /// Gives the most that can enter. If that is none, the back end does not hear of it.
    fn send(&mut self, offer: &Offer, quota: u64) -> Result<usize> {
        let most = quota.saturating_sub(self.admitted(offer.feed as usize)).min(offer.bodies.len() as u64) as usize;
        if most > 0 {
            let slots = self.bodies.end_after(most + self.traffic.offers.iter().map(|open| open.most).sum::<usize>());
            validate::number("bodies", slots as f64, 0.0..=Self::MAX_BODIES as f64)?;
            self.backend.offer(&self.settings, offer, slots)?;
        }
        Ok(most)
    }

    /// Brings the books up to date. It tells what came and went even if there was an error.
    pub(crate) async fn end_traffic(&mut self) -> (Flow, Result<()>) {
        let mut outcome = Ok(());
        if let Backend::Gpu(world) = &mut self.backend {
            // An error drops the jobs after it, but those before it may still be running.
            while world.is_busy() && !(self.traffic.sinks.is_empty() && self.traffic.offers.is_empty()) {
                outcome = outcome.and(world.wait_async().await).and(world.collect());
            }
        }
        self.take_in_news();
        let Traffic { sinks, offers, flow, earlier } = &mut self.traffic;
        if let Backend::Gpu(world) = &mut self.backend {
            offers.drain(..).flat_map(|open| open.bodies).for_each(|body| world.withdraw(&body));
            world.settle_slots(self.bodies.entries.len() as u32);
        }
        sinks.clear();
        self.backend.set_sinks(Vec::new());
        earlier.iter_mut().zip(&flow.admitted).for_each(|(earlier, admitted)| *earlier += admitted);
        (std::mem::take(&mut self.traffic.flow), outcome)
    }

    /// Takes out of the books the bodies that sinks removed in a step. `sensed` are bodies and their sensors.
    pub(super) fn drain(&mut self, step: u64, mut sensed: Vec<[BodyId; 2]>) {
        sensed.retain(|[_, sensor]| self.traffic.sinks.binary_search(sensor).is_ok());
        sensed.sort_unstable();
        let time = self.epoch.0 + (step as f64 - self.epoch.1 as f64) * self.settings.time_step();
        for [body, sink] in sensed {
            if let Some(definition) = self.definition(body).ok().filter(|body| body.kind == BodyKind::Dynamic) {
                self.traffic.flow.drained.push(Drained { sink, time, mass: definition.mass() });
                self.discharge(body, false);
            }
        }
    }

    /// Enters in the books the bodies that the back end has inserted from the oldest offer.
    pub(super) fn take_in_room(&mut self, has_room: Vec<bool>) {
        let Some(Open { feed, quota, bodies, .. }) = self.traffic.offers.pop_front() else { return };
        for (body, has_room) in bodies.into_iter().zip(has_room) {
            if has_room && self.admitted(feed) < quota {
                self.traffic.flow.admitted[feed] += 1;
                self.enrol(body);
            } else if let Backend::Gpu(world) = &mut self.backend {
                world.withdraw(&body);
            }
        }
    }
}
