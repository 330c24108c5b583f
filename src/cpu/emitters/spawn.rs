//! Emitters insert bodies.

use crate::cpu::CpuWorld;
use crate::model::{BodyId, Edit, Edited, Outcome, Spawn, status};

impl CpuWorld {
    pub fn admit(&mut self, &Spawn { emitter, quota, ref bodies }: &Spawn) {
        let is_clear: Vec<_> = bodies.iter().map(|candidate| self.overlaps(&candidate.region).is_empty()).collect();
        let has_room =
            |index: usize| is_clear[index] && !bodies[index].rivals.iter().any(|&rival| is_clear[rival as usize]);
        let has_room: Vec<_> = (0..bodies.len()).map(has_room).collect();

        // A slot that has run out of generations is not used again.
        let empty = self.bodies.iter().filter(|body| body.status == status::EMPTY && body.id.generation < u32::MAX);
        let new = (self.bodies.len() as u32..).map(|slot| BodyId { slot, generation: 0 });
        let free: Vec<_> = empty.map(|body| body.id).chain(new).take(bodies.len()).collect();

        self.emitters.resize(self.emitters.len().max(emitter as usize + 1), 0);
        let allowed = quota.wrapping_sub(self.emitters[emitter as usize]) as usize;
        for ((candidate, _), id) in bodies.iter().zip(&has_room).filter(|body| *body.1).zip(free).take(allowed) {
            self.edit(Edited { id, definition: &candidate.body }, &Edit::Insert);
            self.emitters[emitter as usize] = self.emitters[emitter as usize].wrapping_add(1);
        }
        self.outcomes.push(Outcome::Room(has_room));
    }
}
