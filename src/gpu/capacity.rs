//! How many records each buffer has room for, and when that changes. No result depends on any of it.

use super::buffers::Buffer;
use super::census::Census;
use super::records::Counters;
use crate::model::{Error, Result};

/// What a buffer has a record for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Fixed(u32),
    /// Made anew for each use.
    Batch,
    Slots,
    Cells,
    ScanSums,
    Balls,
    Pairs,
    Manifolds,
    Links,
    History,
}

/// The lists that a step fills, whose lengths only the GPU knows.
const LISTS: [Unit; 3] = [Unit::Balls, Unit::Pairs, Unit::Manifolds];
/// A list gets this much more room than it needs.
const HEADROOM: f64 = 1.3;
/// A list this full grows before it overflows.
const FULL: f64 = 0.9;
/// Lists may shrink to fit the most that they held in this many steps.
const WINDOW: u32 = 120;

#[derive(Clone, Debug, PartialEq)]
pub struct Capacity {
    buffer_limit: u64,
    slots: u32,
    /// By `LISTS`.
    lists: [u32; 3],
    /// No list is shorter: the user's starting size, or else a guess from the bodies.
    floors: [u32; 3],
    is_guessing: bool,
    pub has_hub_passes: bool,
    peaks: [u32; 3],
    was_near_hub: bool,
    steps_in_window: u32,
}

fn demand(counters: &Counters) -> [u32; 3] {
    [counters.balls, counters.box_pairs.saturating_add(counters.mixed_pairs), counters.manifolds]
}

fn with_headroom(count: u32) -> u32 {
    (f64::from(count) * HEADROOM) as u32
}

impl Capacity {
    pub fn new(buffer_limit: u64, starting_contacts: Option<u32>) -> Self {
        Self {
            buffer_limit,
            slots: 1,
            lists: [starting_contacts.unwrap_or(0); 3],
            floors: [0; 3],
            is_guessing: starting_contacts.is_none(),
            has_hub_passes: false,
            peaks: [0; 3],
            was_near_hub: false,
            steps_in_window: 0,
        }
    }

    /// A power of two, and enough for neighbouring rows of cells never to share a bucket.
    pub fn buckets(&self) -> u32 {
        (2 * self.slots).next_power_of_two().max(1024)
    }

    pub fn count(&self, unit: Unit) -> u32 {
        let list = |index: usize| self.lists[index].max(self.floors[index]);
        let wanted = match unit {
            Unit::Fixed(count) => count,
            Unit::Batch => 1,
            Unit::Slots => self.slots,
            Unit::Cells => self.buckets() + 4,
            Unit::ScanSums => self.buckets() / 32 + self.buckets() / 1024 + self.buckets() / 32768 + 1,
            Unit::Balls => list(0),
            Unit::Pairs => list(1),
            Unit::Manifolds => list(2),
            Unit::Links => 2 * (self.count(Unit::Balls) + self.count(Unit::Manifolds)),
            Unit::History => self.count(Unit::Balls) + 2 * self.count(Unit::Manifolds),
        };
        wanted.clamp(1, self.most(unit))
    }

    pub fn bytes(&self, buffer: Buffer) -> u64 {
        buffer.stride() * u64::from(self.count(buffer.unit()))
    }

    /// The buffer of this unit that reaches the device's limit first.
    fn widest(unit: Unit) -> Buffer {
        let alike = Buffer::ALL.iter().rev().filter(|buffer| buffer.unit() == unit);
        alike.max_by_key(|buffer| buffer.stride()).copied().unwrap_or(Buffer::States)
    }

    pub fn most(&self, unit: Unit) -> u32 {
        (self.buffer_limit / Self::widest(unit).stride()) as u32
    }

    fn check(&self, unit: Unit, needed: u64) -> Result<()> {
        if needed <= self.most(unit).into() {
            return Ok(());
        }
        let buffer = Self::widest(unit);
        Err(Error::Capacity {
            buffer: buffer.name(),
            needed_bytes: needed * buffer.stride(),
            limit_bytes: self.buffer_limit,
        })
    }

    pub fn reserve_slots(&mut self, slots: u64) -> Result<()> {
        self.check(Unit::Slots, slots)?;
        if slots > self.slots.into() {
            // A first large batch gets just what it asks for; single bodies must not copy the buffers every time.
            self.slots = (slots as u32).max(self.slots + self.slots / 4 + 63);
        }
        Ok(())
    }

    /// Spares most worlds an overflow in their first step.
    pub fn guess(&mut self, census: &Census) {
        if self.is_guessing {
            let room = |bodies: u32, each: u32| if bodies == 0 { 0 } else { bodies.saturating_mul(each).max(256) };
            self.floors = [room(census.balls, 3), room(census.others, 4), room(census.others, 3)];
        }
    }

    /// Makes room for a step that was halted, or says why there can be none.
    pub fn grow(&mut self, counters: &Counters) -> Result<()> {
        if counters.crowded != 0 {
            return Err(Error::Crowded { slot: counters.crowded - 1 });
        }
        for (unit, needed) in LISTS.into_iter().zip(demand(counters)) {
            self.check(unit, needed.into())?;
        }
        self.check(Unit::Links, counters.links.into())?;
        self.check(Unit::History, u64::from(counters.balls) + 2 * u64::from(counters.manifolds))?;
        self.follow(counters);
        Ok(())
    }

    /// Learns from a step: grows early, so that overflows are rare, and gives back room that has long gone unused.
    pub fn follow(&mut self, counters: &Counters) {
        for (index, needed) in demand(counters).into_iter().enumerate() {
            if f64::from(needed) > FULL * f64::from(self.count(LISTS[index])) {
                self.lists[index] = with_headroom(needed) + 16;
            }
            self.peaks[index] = self.peaks[index].max(needed);
        }
        self.was_near_hub |= counters.near_hub != 0;
        self.has_hub_passes |= self.was_near_hub;
        self.steps_in_window += 1;
        if self.steps_in_window == WINDOW {
            for (list, peak) in self.lists.iter_mut().zip(self.peaks) {
                if with_headroom(peak) + 256 < *list / 5 * 4 {
                    *list = with_headroom(peak);
                }
            }
            self.has_hub_passes = self.was_near_hub;
            (self.peaks, self.was_near_hub, self.steps_in_window) = ([0; 3], false, 0);
        }
    }

    /// Forgets what was asked for, after the device could not give it.
    pub fn retreat(&mut self) {
        (self.lists, self.floors, self.is_guessing) = ([0; 3], [0; 3], false);
    }
}
