//! Emitters insert bodies.

use crate::cpu::CpuWorld;
use crate::model::{BodyId, Edit, Edited, Outcome, Spawn, status};

impl CpuWorld {
    pub fn admit(&mut self, Spawn { quotas, bodies }: &Spawn) {
        let found = self.overlaps(&bodies.iter().map(|candidate| &candidate.region).collect::<Vec<_>>());
        let is_clear: Vec<_> = found.iter().map(Vec::is_empty).collect();
        let has_room =
            |index: usize| is_clear[index] && !bodies[index].rivals.iter().any(|&rival| is_clear[rival as usize]);
        let has_room: Vec<_> = (0..bodies.len()).map(has_room).collect();

        // A slot that has run out of generations is not used again.
        let empty = self.bodies.iter().filter(|body| body.status == status::EMPTY && body.id.generation < u32::MAX);
        let new = (self.bodies.len() as u32..).map(|slot| BodyId { slot, generation: 0 });
        let mut free = empty.map(|body| body.id).chain(new).take(bodies.len()).collect::<Vec<_>>().into_iter();

        for quota in quotas {
            let emitter = quota.emitter as usize;
            self.emitters.resize(self.emitters.len().max(emitter + 1), 0);
            let allowed = (quota.count as u32).wrapping_sub(self.emitters[emitter]) as usize;
            for (index, id) in quota.bodies.clone().filter(|&index| has_room[index]).take(allowed).zip(&mut free) {
                self.edit(Edited { id, definition: &bodies[index].body }, &Edit::Insert);
                self.emitters[emitter] = self.emitters[emitter].wrapping_add(1);
            }
        }
        self.outcomes.push(Outcome::Room(has_room));
    }
}
