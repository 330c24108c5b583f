//! Which body, or which joint, is in which slot.

use std::collections::BTreeSet;

use crate::platform::copy_on_write::CopyOnWrite;

/// The slots that are copied together when one changes after a checkpoint.
const PAGE: usize = 256;

/// The generation of what is there, or of the next to come, and what is there.
type Entry<T> = (u32, Option<T>);

#[derive(Clone, Debug)]
pub struct Slots<T> {
    pages: Vec<CopyOnWrite<Vec<Entry<T>>>>,
    /// The lowest is taken first, so that the next slot follows from what a saved world holds.
    free: CopyOnWrite<BTreeSet<u32>>,
    len: usize,
    /// Two have the same only if they hold the same ids, with the same shapes and looks.
    pub revision: u64,
    /// The highest so far, which a roll back does not undo.
    last_revision: u64,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), free: CopyOnWrite::default(), len: 0, revision: 0, last_revision: 0 }
    }
}

impl<T: Clone> Slots<T> {
    pub fn from_entries(entries: Vec<Entry<T>>) -> Self {
        let mut slots = Self::default();
        for (slot, entry) in (0..).zip(entries) {
            slots.len += usize::from(entry.1.is_some());
            slots.free.extend((entry.1.is_none() && entry.0 < u32::MAX).then_some(slot));
            slots.push(entry);
        }
        slots
    }

    fn push(&mut self, entry: Entry<T>) {
        match self.pages.last_mut().filter(|page| page.len() < PAGE) {
            Some(page) => page.push(entry),
            None => self.pages.push(vec![entry].into()),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot that would have been used after `more` insertions.
    pub fn end_after(&self, more: usize) -> u64 {
        let end = self.pages.last().map_or(0, |last| PAGE * (self.pages.len() - 1) + last.len());
        (end + more.saturating_sub(self.free.len())) as u64
    }

    pub fn revise(&mut self) {
        self.last_revision += 1;
        self.revision = self.last_revision;
    }

    /// For a copy that takes the place of a later state.
    pub fn succeed(&mut self, later: &Self) {
        self.last_revision = later.last_revision;
    }

    /// Gives the slot and its generation.
    pub fn insert(&mut self, item: T) -> (u32, u32, &mut T) {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            self.push((0, None));
            self.end_after(0) as u32 - 1
        });
        self.len += 1;
        self.revise();
        let (generation, held) = self.entry_mut(slot);
        (slot, *generation, held.insert(item))
    }

    pub fn remove(&mut self, slot: u32, generation: u32) -> Option<T> {
        self.get(slot, generation)?;
        // A slot that has run out of generations is not used again.
        self.free.extend((generation + 1 < u32::MAX).then_some(slot));
        self.len -= 1;
        self.revise();
        std::mem::replace(self.entry_mut(slot), (generation + 1, None)).1
    }

    /// In a slot that is in use.
    pub fn replace(&mut self, slot: u32, item: T) {
        self.entry_mut(slot).1 = Some(item);
    }

    fn entry_mut(&mut self, slot: u32) -> &mut Entry<T> {
        &mut self.pages[slot as usize / PAGE][slot as usize % PAGE]
    }

    pub fn entry(&self, slot: u32) -> Option<&Entry<T>> {
        self.pages.get(slot as usize / PAGE)?.get(slot as usize % PAGE)
    }

    /// By slot.
    pub fn entries(&self) -> impl Iterator<Item = &Entry<T>> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    pub fn get(&self, slot: u32, generation: u32) -> Option<&T> {
        self.entry(slot).filter(|entry| entry.0 == generation)?.1.as_ref()
    }

    /// The entries, with what they hold converted.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Vec<Entry<U>> {
        self.entries().map(|(generation, item)| (*generation, item.as_ref().map(&mut convert))).collect()
    }

    /// Each slot in use, its generation and what is there.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, &T)> {
        (0..).zip(self.entries()).filter_map(|(slot, (generation, item))| Some((slot, *generation, item.as_ref()?)))
    }
}
