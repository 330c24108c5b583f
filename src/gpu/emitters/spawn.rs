//! Bodies that the GPU removes and inserts by itself. `src/world/emitters.rs` follows it in the host's books.

use crate::gpu::GpuWorld;
use crate::gpu::jobs::work::{Spawn, Work};
use crate::gpu::layout::buffers::Unit;
use crate::gpu::layout::records::Query;
use crate::model;
use crate::model::{BodyDefinition, BodyId, Edit, Edited, Result, Settings};

/// A body of a spawn, which has no slot yet.
fn unplaced(definition: &BodyDefinition) -> Edited<'_> {
    Edited { id: BodyId::from_bits(0), definition }
}

/// As `ranks.wesl` lays it out.
fn table_of(model::Spawn { quotas, bodies }: &model::Spawn) -> Vec<u32> {
    let mut table = vec![0; 2 * bodies.len() + 1];
    table.extend((0..).zip(quotas).flat_map(|(number, quota)| quota.bodies.clone().map(move |_| number)));
    for quota in quotas {
        table.extend([quota.emitter, quota.count as u32, quota.bodies.start as u32, quota.bodies.end as u32, 0, 0]);
    }
    table[bodies.len()] = table.len() as u32;
    for (index, candidate) in bodies.iter().enumerate() {
        table.extend(&candidate.rivals);
        table[bodies.len() + index + 1] = table.len() as u32;
    }
    table
}

impl GpuWorld {
    /// From the next step on, these sensors remove what they sense.
    pub fn set_sinks(&mut self, sinks: Vec<u32>) {
        self.sinks = sinks;
    }

    /// Once every spawn is answered: `slots` is the number that have come into use.
    pub fn settle_slots(&mut self, slots: u32) {
        self.slots = slots;
    }

    /// Queues a spawn, which may bring the slots in use up to `slots`. Its bodies count until they are withdrawn.
    pub fn spawn(
        &mut self,
        settings: &Settings,
        spawn @ model::Spawn { quotas, bodies }: &model::Spawn,
        slots: u64,
    ) -> Result<()> {
        // An edit takes less than three times the room of a state. The ranks of slots and bodies share the grid's
        // table.
        self.jobs.lock().encoder.capacity.check(Unit::Slots, 3 * bodies.len() as u64)?;
        let emitters = quotas.iter().map(|quota| u64::from(quota.emitter) + 1).max().unwrap_or(0);
        self.resize(|capacity| capacity.reserve(Unit::Emitters, emitters))?;
        self.reserve(slots.max(bodies.len() as u64), bodies.iter().map(|candidate| &candidate.body.shape))?;
        self.slots = self.slots.max(slots as u32);
        bodies.iter().for_each(|candidate| self.count(unplaced(&candidate.body), 1));
        let regions = bodies.iter().map(|candidate| Query::of_region(&candidate.region, 0)).collect();
        let rivals = table_of(spawn);
        let bodies = bodies.iter().map(|candidate| self.record_of(unplaced(&candidate.body), &Edit::Insert)).collect();
        self.push(Work::Spawn(
            self.conditions(settings),
            Spawn { quotas: quotas.len() as u32, bodies, regions, rivals },
        ));
        Ok(())
    }

    pub fn withdraw(&mut self, body: &BodyDefinition) {
        self.count(unplaced(body), -1);
    }

    /// Whether a step or a query is unfinished.
    pub fn is_busy(&self) -> bool {
        self.jobs.lock().is_busy()
    }
}
