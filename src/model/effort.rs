//! The effort that an island gets: how many collision steps a step is taken in, and how many substeps each of those has.

use super::{Settings, StepEvents};

/// An overlap is told of once there has been one in so many steps in a row.
const LASTING_STEPS: u32 = 20;

/// What a body has learnt of the effort that it needs. The default is that of one that needs no more than the least.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Need {
    /// In a whole step. The first is a power of two, or zero.
    pub collision_steps: u32,
    pub substeps: u32,
    /// The force of its strongest contact, as far as that has lasted, N.
    pub load: f64,
    /// The sum of its contacts' forces, which balances its weight, its joints, the caller's forces and its inertia, N.
    pub drive: f64,
    /// Why it asks, where that may be a jam.
    pub causes: u8,
}

impl Need {
    /// An overlap has made it ask for more, and is still there.
    pub const SUNK: u8 = 1;
    /// It asks for the stack that it is in.
    pub const TALL: u8 = 2;

    pub fn is_sound(&self) -> bool {
        self.collision_steps.count_ones() <= 1
            && self.collision_steps.max(self.substeps) <= Settings::MAX_SUBSTEPS
            && self.load >= 0.0
            && self.drive >= 0.0
    }
}

/// What an island gets in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort {
    /// A power of two.
    pub collision_steps: u32,
    /// In each of those.
    pub substeps: u32,
}

impl Effort {
    pub fn least(settings: &Settings) -> Self {
        Self { collision_steps: 1, substeps: settings.substeps() }
    }

    /// The least that has so many collision steps, and so many substeps in all, as far as the settings allow.
    pub fn meeting(settings: &Settings, collision_steps: u32, substeps: u32) -> Self {
        let substeps = substeps.min(settings.substep_cap());
        let to_fit = substeps.div_ceil(Settings::MAX_SUBSTEPS_IN_COLLISION_STEP).next_power_of_two();
        let collision_steps = collision_steps.max(to_fit).min(settings.collision_step_cap());
        let most = (settings.substep_cap() / collision_steps).min(Settings::MAX_SUBSTEPS_IN_COLLISION_STEP);
        Self { collision_steps, substeps: substeps.div_ceil(collision_steps).clamp(settings.substeps(), most) }
    }

    /// Whether the settings allow no more.
    pub fn is_capped(self, settings: &Settings) -> bool {
        let most = settings.substep_cap().min(settings.collision_step_cap() * Settings::MAX_SUBSTEPS_IN_COLLISION_STEP);
        self.all_substeps() + self.collision_steps > most
    }

    pub fn all_substeps(self) -> u32 {
        self.collision_steps * self.substeps
    }

    /// Those of a world that takes one of its collision steps as a whole step.
    pub fn settings(self, settings: &Settings) -> Settings {
        settings
            .clone()
            .with_time_step(settings.time_step() / f64::from(self.collision_steps))
            .with_substeps(self.substeps)
    }
}

/// The numbers of substeps that are asked for have three binary digits, so that they do not follow every swing of a load.
/// This counts those, up to the first that is no less than `substeps`.
pub fn rung_above(substeps: u32) -> u32 {
    let shift = (substeps | 4).ilog2() - 2;
    4 * shift + substeps.div_ceil(1 << shift)
}

pub fn substeps_on(rung: u32) -> u32 {
    if rung < 4 { rung } else { (4 + rung % 4) << (rung / 4 - 1) }
}

/// One of the equal parts of a step, as many as its most hurried island has. Each island takes part in those at which one
/// of its own begins.
#[derive(Clone, Copy, Debug)]
pub struct CollisionStep {
    pub index: u32,
    /// A power of two.
    pub count: u32,
}

impl Default for CollisionStep {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl CollisionStep {
    pub fn is_last(self) -> bool {
        self.index + 1 == self.count
    }

    /// The fewest collision steps of an island that takes part.
    pub fn fewest(self) -> u32 {
        self.count >> (self.index | self.count).trailing_zeros()
    }

    /// The parts that it has in a step of at least `count`.
    pub fn split(self, count: u32) -> impl Iterator<Item = Self> {
        let (each, count) = ((count / self.count).max(1), count.max(self.count));
        (self.index * each..(self.index + 1) * each).map(move |index| Self { index, count })
    }
}

/// Watches for overlaps that last although they are beyond the limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct OverlapWatch {
    /// The steps in a row that have had one, and the least of those overlaps.
    pub soft_steps: u32,
    pub soft_overlap: f32,
    /// The most that lasted for `LASTING_STEPS`, or zero.
    pub worst: f32,
    /// The deepest of the present step so far.
    pub deepest: f32,
}

impl OverlapWatch {
    /// Learns from each collision step in turn.
    pub(crate) fn follow(&mut self, &StepEvents { part, overlap, .. }: &StepEvents) {
        self.deepest = if part.index == 0 { overlap } else { self.deepest.max(overlap) };
        if !part.is_last() {
            return;
        }
        self.soft_overlap = if self.soft_steps == 0 { self.deepest } else { self.soft_overlap.min(self.deepest) };
        self.soft_steps = if self.deepest > 0.0 { self.soft_steps.saturating_add(1) } else { 0 };
        if self.soft_steps >= LASTING_STEPS {
            (self.worst, self.soft_steps) = (self.worst.max(self.soft_overlap), 0);
        }
    }
}
