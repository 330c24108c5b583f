//! Bodies come and go.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::DVec3;

use super::World;
use crate::model::{BodyDefinition, BodyId, Edit, Edited, Error, Periods, Result, Shards, validate};

/// Checks a body, and brings it in between the periodic sides. The result is the way that it was moved.
pub(super) fn admit(body: &mut BodyDefinition, periods: &Periods) -> Result<DVec3> {
    body.validate()?;
    periods.admit(body)?;
    periods.add_images(body)?;
    let way = periods.way_in(body);
    if way != DVec3::ZERO {
        body.position = (DVec3::from(body.position) + way).into();
    }
    Ok(way)
}

impl World {
    /// Adds a body.
    pub fn insert(&mut self, definition: BodyDefinition) -> Result<BodyId> {
        Ok(self.insert_batch([definition])?[0])
    }

    /// Adds bodies, all of them or, if one is invalid, none.
    pub fn insert_batch(&mut self, definitions: impl IntoIterator<Item = BodyDefinition>) -> Result<Vec<BodyId>> {
        let room = Self::MAX_BODIES - self.len();
        let mut definitions: Vec<_> = definitions.into_iter().take(room + 1).collect();
        if definitions.len() > room {
            return Err(validate::invalid("bodies", format!("must number at most {}", Self::MAX_BODIES)));
        }
        let periods = self.settings.periods();
        definitions.iter_mut().try_for_each(|body| admit(body, &periods).map(drop))?;
        let end = self.bodies.end_after(definitions.len());
        self.backend.on_gpu(|world| world.reserve(end, definitions.iter().map(|body| &body.shape)))?;
        let insert = |definition: BodyDefinition| {
            let id = self.enrol(definition);
            if let Some(definition) = self.bodies.get(id.slot, id.generation) {
                self.backend.count(Edited { id, definition }, 1);
                self.backend.edit(Edited { id, definition }, &Edit::Insert);
            }
            id
        };
        Ok(definitions.into_iter().map(insert).collect())
    }

    /// Adds a body as the welded [shards](Shards::bodies) that it was cut into: all of them, or none.
    pub fn insert_shards(&mut self, shards: &Shards, whole: &BodyDefinition) -> Result<Vec<BodyId>> {
        let ids = self.insert_batch(shards.bodies(whole))?;
        let welded =
            shards.welds(whole, |index| ids[index]).into_iter().try_for_each(|weld| self.insert_joint(weld).map(drop));
        welded.inspect_err(|_| ids.iter().for_each(|&id| self.discharge(id, true))).map(|()| ids)
    }

    /// Inserts a new world's bodies a batch at a time, so that the GPU sets up each while the host makes the next.
    #[cfg(feature = "scene")]
    pub(crate) fn fill(&mut self, definitions: &[BodyDefinition]) -> Result<()> {
        use super::{Backend, GpuWorld};
        const BATCH: usize = 1 << 15;
        if !(2 * BATCH..=Self::MAX_BODIES).contains(&definitions.len()) {
            return self.insert_batch(definitions.iter().cloned()).map(drop);
        }
        self.backend.on_gpu(|world| world.reserve(definitions.len() as u64, std::iter::empty()))?;
        let (first, rest) = definitions.split_at(BATCH);
        self.insert_batch(first.iter().cloned())?;
        let Backend::Gpu(world) = &self.backend else { return self.insert_batch(rest.iter().cloned()).map(drop) };
        // The first batch tells which kernels are likely.
        world.gpu().clone().compile_beside(&world.kernels(&self.settings), || {
            rest.chunks(BATCH).try_for_each(|batch| {
                self.insert_batch(batch.iter().cloned())?;
                self.backend.on_gpu(GpuWorld::keep_pace)
            })
        })?;
        // The GPU makes its buffers while the host sees to the rest of the scene.
        self.backend.on_gpu(|world| {
            if !crate::platform::waiting::IN_BROWSER {
                world.rehearse(&self.settings);
            }
            world.poll()
        })
    }

    /// Enters a body in the host's books.
    pub(super) fn enrol(&mut self, definition: BodyDefinition) -> BodyId {
        let start = definition.motion.as_ref().map(|_| self.time());
        let (slot, generation, definition) = self.bodies.insert(definition);
        let id = BodyId { slot, generation };
        self.movers.extend(start.map(|start| (id, start)));
        let serials = &mut *self.serials;
        serials.resize(serials.len().max(slot as usize + 1), 0);
        serials[slot as usize] = self.next_serial;
        self.next_serial += 1;
        self.members.iter_mut().for_each(|members| _ = members.entry(definition.world).or_default().insert(id));
        id
    }

    /// Takes a body out, with its joints, and wakes what leant on it.
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        self.definition(id)?;
        self.discharge(id, true);
        Ok(())
    }

    /// Takes a body out of the host's books, and with `edits` out of the back end too.
    pub(super) fn discharge(&mut self, id: BodyId, edits: bool) {
        self.joints_of(id).collect::<Vec<_>>().into_iter().for_each(|joint| self.discharge_joint(joint, edits));
        let Some(definition) = &self.bodies.remove(id.slot, id.generation) else { return };
        if edits {
            self.backend.edit(Edited { id, definition }, &Edit::Remove);
        }
        self.backend.count(Edited { id, definition }, -1);
        self.event_log.depart(id, definition.hit_speed(), self.steps());
        self.forget_inputs(id);
        self.forget_wall_map(id);
        self.movers.remove(&id);
        self.characters.remove(&id);
        self.members
            .iter_mut()
            .filter_map(|members| members.get_mut(&definition.world))
            .for_each(|members| _ = members.remove(&id));
    }

    /// Takes bodies out, all of them or, if one is unknown or named twice, none.
    pub fn remove_batch(&mut self, ids: impl IntoIterator<Item = BodyId>) -> Result<()> {
        let (ids, mut seen): (Vec<_>, _) = (ids.into_iter().collect(), HashSet::new());
        if let Some(&id) = ids.iter().find(|&&id| !self.contains(id) || !seen.insert(id)) {
            return Err(Error::UnknownBody(id));
        }
        ids.into_iter().try_for_each(|id| self.remove(id))
    }

    /// Puts a body back to the pose and velocities of its definition, with no memory of its contacts.
    pub fn reset(&mut self, id: BodyId) -> Result<()> {
        self.edit(id, &Edit::Insert)?;
        let now = self.time();
        self.movers.entry(id).and_modify(|start| *start = now);
        self.forget_inputs(id);
        Ok(())
    }

    /// [Resets](Self::reset) every body of a numbered world, and mends its joints and anchors them anew where their
    /// definitions say. The world then runs as it did from the start, and no other is touched.
    pub fn reset_world(&mut self, world: u32) -> Result<()> {
        if self.members.is_none() {
            let mut members = HashMap::<_, BTreeSet<_>>::new();
            self.bodies().for_each(|(id, body)| _ = members.entry(body.world).or_default().insert(id));
            self.members = Some(members.into());
        }
        let ids: Vec<_> = self.members.iter().filter_map(|members| members.get(&world)).flatten().copied().collect();
        ids.iter().try_for_each(|&id| self.reset(id))?;
        let joints: BTreeSet<_> = ids.into_iter().flat_map(|id| self.joints_of(id)).collect();
        joints.into_iter().try_for_each(|joint| self.anchor_joint(joint))
    }

    /// [Resets](Self::reset_world) each numbered world whose place in `mask` is true.
    pub fn reset_worlds(&mut self, mask: &[bool]) -> Result<()> {
        (0..).zip(mask).filter(|entry| *entry.1).try_for_each(|(world, _)| self.reset_world(world))
    }

    pub(super) fn edit(&mut self, id: BodyId, edit: &Edit) -> Result<()> {
        let definition = self.bodies.get(id.slot, id.generation).ok_or(Error::UnknownBody(id))?;
        self.backend.edit(Edited { id, definition }, edit);
        Ok(())
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the body is in the world.
    pub fn contains(&self, id: BodyId) -> bool {
        self.definition(id).is_ok()
    }

    /// How many bodies were inserted before this one, which no other body shares. It is known until the body has been
    /// removed and its slot has passed to another.
    pub fn serial_number(&self, id: BodyId) -> Option<u64> {
        let (generation, body) = self.bodies.entry(id.slot)?;
        let is_last = generation.checked_sub(body.is_none().into()) == Some(id.generation);
        Some(self.serials[id.slot as usize]).filter(|&serial| is_last && serial != u64::MAX)
    }

    /// A number that changes whenever a body comes, goes or gets another shape or look, which tells a renderer when to list the bodies again.
    pub fn revision(&self) -> u64 {
        self.bodies.revision
    }

    /// What a body was made from. Its pose and velocities there are those that it started with.
    pub fn definition(&self, id: BodyId) -> Result<&BodyDefinition> {
        self.bodies.get(id.slot, id.generation).ok_or(Error::UnknownBody(id))
    }

    /// Every body and its [definition](Self::definition), in the order of their slots.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &BodyDefinition)> {
        self.bodies.iter().map(|(slot, generation, definition)| (BodyId { slot, generation }, definition))
    }
}
