//! Which body is in which slot.

use crate::model::{BodyDefinition, BodyId, Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// By slot; `None` where no body lives.
    definitions: Vec<Option<BodyDefinition>>,
    /// By slot: that of the body there, or of the next to come.
    generations: Vec<u32>,
    /// Counts insertions and removals.
    pub revision: u64,
}

impl Slots {
    pub fn len(&self) -> usize {
        self.definitions.len()
    }

    /// One more than the highest slot that would be in use after `more` insertions.
    pub fn end_after(&self, more: usize) -> u64 {
        (self.definitions.len() + more) as u64
    }

    pub fn insert(&mut self, definition: BodyDefinition) -> BodyId {
        self.definitions.push(Some(definition));
        self.generations.push(0);
        self.revision += 1;
        BodyId { slot: self.definitions.len() as u32 - 1, generation: 0 }
    }

    pub fn get(&self, id: BodyId) -> Result<&BodyDefinition> {
        let is_current = self.generations.get(id.slot as usize) == Some(&id.generation);
        is_current.then(|| self.definitions[id.slot as usize].as_ref()).flatten().ok_or(Error::UnknownBody(id))
    }

    pub fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.generations[slot as usize] }
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &BodyDefinition)> {
        (0..).zip(&self.definitions).filter_map(|(slot, definition)| Some((self.id(slot), definition.as_ref()?)))
    }
}
