//! Bodies that the GPU removes and inserts by itself. `src/world/traffic.rs` follows it in the host's books.

use super::GpuWorld;
use super::buffer_table::{Buffer, Unit};
use super::constants::FEEDS;
use super::records::Probe;
use super::work::{Offer, Work};
use crate::model::{BodyDefinition, BodyId, Edit, Edited, Region, Result, Settings};

/// A body of an offer, which has no slot yet.
fn unplaced(definition: &BodyDefinition) -> Edited<'_> {
    Edited { id: BodyId::from_bits(0), definition }
}

impl GpuWorld {
    /// From the next step on, these sensors remove what they sense, and each feed counts from zero. False, with nothing
    /// done, if there are too many.
    pub fn open_gates(&mut self, sinks: Vec<u32>, feeds: usize) -> bool {
        let fits = feeds <= FEEDS as usize;
        if fits && feeds > 0 {
            self.push(Work::Write(Buffer::Feeds, 0, vec![0; feeds * size_of::<u32>()]));
        }
        self.sinks = if fits { sinks } else { Vec::new() };
        fits
    }

    /// `slots` is the number that have come into use.
    pub fn close_gates(&mut self, slots: u32) {
        (self.sinks, self.slots) = (Vec::new(), slots);
    }

    /// Queues an offer, which may bring the slots in use up to `slots`. Its bodies count until they are withdrawn.
    pub fn offer(
        &mut self,
        settings: &Settings,
        [feed, quota]: [u32; 2],
        bodies: &[(BodyDefinition, Region)],
        slots: u64,
    ) -> Result<()> {
        // An edit takes less than three times the room of a state. The ranks of slots and bodies share the grid's table.
        self.jobs.encoder.capacity.check(Unit::Slots, 3 * bodies.len() as u64)?;
        self.reserve(slots.max(bodies.len() as u64), bodies.iter().map(|body| body.0.shape()))?;
        self.slots = self.slots.max(slots as u32);
        bodies.iter().for_each(|body| self.count(unplaced(&body.0), 1));
        let regions = bodies.iter().map(|body| Probe::of_region(&body.1)).collect();
        let bodies = bodies.iter().map(|body| self.record_of(unplaced(&body.0), &Edit::Insert)).collect();
        self.push(Work::Offer(self.conditions(settings), Offer { feed, quota, bodies, regions }));
        Ok(())
    }

    pub fn withdraw(&mut self, body: &BodyDefinition) {
        self.count(unplaced(body), -1);
    }

    /// Whether a step or a question is unfinished.
    pub fn is_busy(&self) -> bool {
        self.jobs.is_busy()
    }
}
