//! How many parts a step is taken in, and whether contacts are too soft.
//!
//! Both follow from the overlaps of the steps before, and so from the state alone.

use super::{Settings, StepEvents};

/// With no limit set, an overlap is too deep at this share of the smaller body's width.
const DEEP: f32 = 0.05;
/// It is told of once there has been one in so many steps in a row.
const LASTING_STEPS: u32 = 20;
/// Effort rises above the first share of the limit, to aim at the second, and falls below the third.
const RISE_ABOVE: f32 = 0.7;
const AIM: f32 = 0.5;
const FALL_BELOW: f32 = 0.25;
/// The most that the parts grow by from step to step. A bed that stiffened at once would spring up out of its sag.
const STEEPEST: f32 = 1.25;
/// A step has at most so many times the parts that its smallest body asks for, but may always have the second number,
/// and never more than the third.
const MOST_PARTS: [u32; 3] = [16, 64, 4096];

/// One of the equal parts of a step, each with its own contacts and substeps. Without an overlap limit there is one.
#[derive(Clone, Copy, Debug)]
pub struct CollisionStep {
    pub index: u32,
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
}

/// The shallowest overlap that can make a difference.
pub fn least_of_note(settings: &Settings) -> f32 {
    settings.overlap_limit().map_or(DEEP, |limit| FALL_BELOW * limit)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// The parts that the last step's overlap asks for.
    pub parts: u32,
    /// The steps in a row that have had too deep an overlap, and the least of those overlaps.
    pub soft_steps: u32,
    pub soft_overlap: f32,
    /// The most that lasted for `LASTING_STEPS`, or zero.
    pub worst: f32,
    /// The deepest overlap of the present step so far.
    pub deepest: f32,
}

impl Effort {
    /// `width` is the least of any dynamic body, m.
    pub fn parts(&self, settings: &Settings, width: Option<f32>) -> u32 {
        let Some(width) = width.filter(|_| settings.overlap_limit().is_some()) else { return 1 };
        // The suggestion is for the default substeps. The margin keeps rounding from splitting a step that is just
        // right.
        let shortfall = (f64::from(Settings::default().substeps()) / f64::from(settings.substeps())).max(1.0);
        let least =
            (shortfall * settings.time_step() / settings.suggested_time_step(width) - 1e-3).ceil().max(1.0) as u32;
        let [factor, always, never] = MOST_PARTS;
        self.parts.clamp(least, least.saturating_mul(factor).max(always).max(least)).min(never)
    }

    /// Learns from each part of a step in turn.
    pub(crate) fn follow(&mut self, &StepEvents { part, overlap, overlap_limit, .. }: &StepEvents) {
        self.deepest = if part.index == 0 { overlap } else { self.deepest.max(overlap) };
        if part.is_last() {
            self.follow_step(overlap_limit, part.count, self.deepest);
        }
    }

    fn follow_step(&mut self, overlap_limit: Option<f32>, parts: u32, overlap: f32) {
        let limit = overlap_limit.unwrap_or(DEEP);
        self.parts = match overlap / limit {
            _ if overlap_limit.is_none() => 1,
            // Overlap goes with the square of the substep.
            share if share > RISE_ABOVE => (parts as f32 * (share / AIM).sqrt().min(STEEPEST)).ceil() as u32,
            share if share <= FALL_BELOW => parts - parts.div_ceil(8),
            _ => parts,
        };
        self.soft_overlap = if self.soft_steps == 0 { overlap } else { self.soft_overlap.min(overlap) };
        self.soft_steps = if overlap > limit { self.soft_steps.saturating_add(1) } else { 0 };
        if self.soft_steps >= LASTING_STEPS {
            (self.worst, self.soft_steps) = (self.worst.max(self.soft_overlap), 0);
        }
    }
}
