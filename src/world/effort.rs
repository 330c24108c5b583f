//! Whether the islands have had the effort that they need.

use super::World;
use crate::model::Outcome;

impl World {
    /// The deepest overlap between bodies that has lasted although it was beyond the
    /// [limit](crate::Settings::with_overlap_limit), as a share of the smaller body's width. The moment of a landing does
    /// not count. It covers the steps that are known to be complete.
    ///
    /// `Some` means that [the most substeps](crate::Settings::with_max_substeps) have been too few for the loads.
    pub fn excess_overlap(&self) -> Option<f32> {
        let mut watch = self.overlap_watch;
        self.backend.peek_at_outcomes(|outcome| {
            if let Outcome::Step(events) = outcome {
                watch.follow(events);
            }
        });
        Some(watch.worst).filter(|&worst| worst > 0.0)
    }
}
