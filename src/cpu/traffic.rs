//! Sinks remove bodies, and feeds insert them.

use super::CpuWorld;
use crate::model::{BodyId, BodyKind, Edit, Edited, JointEdit, Meeting, Offer, Sighting, Tidings, status};

impl CpuWorld {
    /// Removes the dynamic bodies that a step saw in a sink, and their joints.
    pub(super) fn drain(&mut self, sightings: &[Sighting]) {
        for &Sighting { bodies: [id, sensor], meeting, .. } in sightings {
            let body = &self.bodies[id.slot as usize];
            let is_in_sink = meeting == Meeting::Sensed && self.sinks.binary_search(&sensor.slot).is_ok();
            if is_in_sink && body.definition.kind == BodyKind::Dynamic {
                self.edit(Edited { id, definition: &body.definition.clone() }, &Edit::Remove);
            }
        }
        for slot in (0..self.joints.len()).filter(|_| !sightings.is_empty()) {
            let is_gone = |slot: usize| self.bodies[slot].status == status::EMPTY;
            if let Some(joint) = self.joints[slot].as_ref().filter(|joint| joint.slots().into_iter().any(is_gone)) {
                self.edit_joint((slot as u32, &joint.definition.clone()), &JointEdit::Remove);
            }
        }
    }

    pub fn admit(&mut self, &Offer { feed, quota, ref bodies }: &Offer) {
        let is_clear: Vec<_> = bodies.iter().map(|candidate| self.overlaps(&candidate.region).is_empty()).collect();
        let has_room = |index: usize| is_clear[index] && !bodies[index].rivals.iter().any(|&rival| is_clear[rival as usize]);
        let has_room: Vec<_> = (0..bodies.len()).map(has_room).collect();

        // A slot that has run out of generations is not used again.
        let empty = self.bodies.iter().filter(|body| body.status == status::EMPTY && body.id.generation < u32::MAX);
        let new = (self.bodies.len() as u32..).map(|slot| BodyId { slot, generation: 0 });
        let free: Vec<_> = empty.map(|body| body.id).chain(new).take(bodies.len()).collect();

        self.feeds.resize(self.feeds.len().max(feed as usize + 1), 0);
        let allowed = quota.wrapping_sub(self.feeds[feed as usize]) as usize;
        for ((candidate, _), id) in bodies.iter().zip(&has_room).filter(|body| *body.1).zip(free).take(allowed) {
            self.edit(Edited { id, definition: &candidate.body }, &Edit::Insert);
            self.feeds[feed as usize] = self.feeds[feed as usize].wrapping_add(1);
        }
        self.news.push(Tidings::Room(has_room));
    }
}
