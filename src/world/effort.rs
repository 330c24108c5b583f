//! With an overlap limit, a step is taken in as many collision steps as it needs. `src/model/effort.rs` has the rule.

use super::World;
use crate::model::{BodyKind, Outcome, Result};

impl World {
    /// The deepest overlap between bodies that has lasted although it was beyond the
    /// [limit](crate::Settings::with_overlap_limit), as a share of the smaller body's width. With no limit set, 5% is
    /// taken for one. The moment of a landing does not count. It covers the steps that are known to be complete.
    ///
    /// `Some` means that the contacts have been too soft for their loads.
    pub fn excess_overlap(&self) -> Option<f32> {
        let mut effort = self.effort;
        self.backend.peek_at_outcomes(|outcome| {
            if let Outcome::Step(events) = outcome {
                effort.follow(events);
            }
        });
        Some(effort.worst).filter(|&worst| worst > 0.0)
    }

    /// The number of parts for the next step. That follows from the step before, so with a limit it waits for that.
    pub(super) fn parts_of_next_step(&mut self) -> Result<u32> {
        if self.settings.overlap_limit().is_none() {
            return Ok(1);
        }
        // Bodies that are on their way in may be narrower.
        if self.on_gpu().is_some_and(|world| world.completed_steps() < world.steps()) || self.has_open_spawns() {
            self.wait()?;
        }
        if self.least_width.is_none_or(|(revision, _)| revision != self.revision()) {
            let dynamic = self.bodies().filter(|(_, body)| body.kind == BodyKind::Dynamic);
            let width = dynamic.map(|(_, body)| 2.0 * body.shape.least_half_size()).reduce(f32::min);
            self.least_width = Some((self.revision(), width));
        }
        Ok(self.effort.parts(&self.settings, self.least_width.and_then(|(_, width)| width)))
    }
}
