//! The passes that steps are recorded with, for the effort that the GPU will grant. No result depends on them: a step that
//! has too few is halted, and recorded again.

use crate::gpu::layout::constants::{GRANTING, LEVELS};
use crate::gpu::layout::records::Counters;
use crate::model::tuning::MOST_IMPACT_TURNS;
use crate::model::{CollisionStep, Settings};

/// Passes go once they have been idle for up to twice this many steps.
const WINDOW: u32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Demand {
    /// These are as in `Counters`.
    passes: u32,
    substeps: [u32; LEVELS as usize],
    impact_turns: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Provision {
    held: Demand,
    peak: Demand,
    steps_in_window: u32,
}

impl Provision {
    /// Whether steps have the passes that grant effort.
    pub fn has_passes(&self) -> bool {
        self.passes() != 0
    }

    pub fn passes(&self) -> u32 {
        self.held.passes
    }

    pub fn collision_steps(&self) -> u32 {
        1 << self.held.substeps.iter().rposition(|&substeps| substeps > 0).unwrap_or(0)
    }

    pub fn substeps(&self, settings: &Settings, part: CollisionStep) -> u32 {
        self.held.substeps[part.fewest().ilog2() as usize..].iter().copied().fold(settings.substeps(), u32::max)
    }

    pub fn impact_turns(&self) -> u32 {
        self.held.impact_turns.clamp(1, MOST_IMPACT_TURNS)
    }

    /// Takes note of what a collision step has called for.
    pub fn meet(&mut self, counters: &Counters) {
        // A step that had too few turns tells only that it needs one more, so it gets twice as many.
        let impact_turns = match counters.has_unfinished_impacts {
            0 => (3 * counters.impact_turns).div_ceil(2),
            _ => 2 * self.impact_turns(),
        };
        for demand in [&mut self.held, &mut self.peak] {
            demand.passes |= counters.effort_passes;
            demand.impact_turns = demand.impact_turns.max(impact_turns);
            demand.substeps = std::array::from_fn(|level| demand.substeps[level].max(counters.substeps[level]));
        }
    }

    /// A step that is taken in parts has the passes, whatever was known when its first was recorded.
    pub fn expect(&mut self, part: CollisionStep) {
        self.held.passes |= u32::from(part.count > 1) * GRANTING;
    }

    pub fn end_step(&mut self) {
        self.steps_in_window += 1;
        if self.steps_in_window == WINDOW {
            *self = Self { held: self.peak, ..Self::default() };
        }
    }
}

/// The most that any island has in the step whose first collision step left these counters.
pub fn most_substeps(counters: &Counters, settings: &Settings) -> u32 {
    (0..).zip(counters.substeps).map(|(level, substeps)| substeps << level).fold(settings.substeps(), u32::max)
}
