//! Which body, or which joint, is in which slot.

use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Slots<T> {
    /// By slot: the generation of what is there, or of the next to come, and what is there.
    pub entries: Vec<(u32, Option<T>)>,
    /// The lowest is taken first, so that the next slot follows from what a saved world holds.
    free: BTreeSet<u32>,
    len: usize,
    /// Counts insertions and removals.
    pub revision: u64,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self::from_entries(Vec::new())
    }
}

impl<T> Slots<T> {
    pub fn from_entries(entries: Vec<(u32, Option<T>)>) -> Self {
        let free = (0..)
            .zip(&entries)
            .filter(|(_, entry)| entry.1.is_none() && entry.0 < u32::MAX)
            .map(|(slot, _)| slot)
            .collect();
        Self { len: entries.iter().filter(|entry| entry.1.is_some()).count(), entries, free, revision: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot that would have been used after `more` insertions.
    pub fn end_after(&self, more: usize) -> u64 {
        (self.entries.len() + more.saturating_sub(self.free.len())) as u64
    }

    /// Gives the slot and its generation.
    pub fn insert(&mut self, item: T) -> (u32, u32, &mut T) {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            self.entries.push((0, None));
            self.entries.len() as u32 - 1
        });
        (self.len, self.revision) = (self.len + 1, self.revision + 1);
        let (generation, held) = &mut self.entries[slot as usize];
        (slot, *generation, held.insert(item))
    }

    pub fn remove(&mut self, slot: u32, generation: u32) -> Option<T> {
        self.get(slot, generation)?;
        let entry = &mut self.entries[slot as usize];
        entry.0 += 1;
        // A slot that has run out of generations is not used again.
        self.free.extend((entry.0 < u32::MAX).then_some(slot));
        (self.len, self.revision) = (self.len - 1, self.revision + 1);
        entry.1.take()
    }

    pub fn get(&self, slot: u32, generation: u32) -> Option<&T> {
        self.entries.get(slot as usize).filter(|entry| entry.0 == generation)?.1.as_ref()
    }

    /// The entries, with what they hold converted.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Vec<(u32, Option<U>)> {
        self.entries.iter().map(|(generation, item)| (*generation, item.as_ref().map(&mut convert))).collect()
    }

    /// Each slot in use, its generation and what is there.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, &T)> {
        (0..).zip(&self.entries).filter_map(|(slot, (generation, item))| Some((slot, *generation, item.as_ref()?)))
    }
}
