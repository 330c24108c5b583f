//! The reference solver: the same method as the shaders, in plain `f64`, written to be read. Start at `step.rs`.
//!
//! Where it can, it gets to the same answer by another road, so that the two do not share mistakes: it sweeps an axis
//! for pairs where the GPU uses a grid, and builds each contact's matrix row by row where the GPU has closed forms.

mod ball_contacts;
mod body;
mod bounds;
mod box_contacts;
mod contacts;
mod hold_back;
mod impacts;
mod integrate;
mod pairs;
mod rows;
mod seams;
mod step;
mod sweeps;
#[cfg(test)]
mod tests;
mod untangle;
mod warm_start;

use std::collections::HashMap;

use crate::model::{BodyState, ContactSummary, Edit, Result, StepReport, tuning};
use crate::trace::Trace;
use body::Body;

#[derive(Clone, Debug, Default)]
pub(crate) struct CpuWorld {
    /// By slot.
    bodies: Vec<Body>,
    /// What each pair of slots carried at the end of the last step.
    history: HashMap<[usize; 2], warm_start::Memory>,
    pub steps: u64,
    pub report: StepReport,
}

impl CpuWorld {
    pub fn edit(&mut self, slot: u32, edit: &Edit<'_>) {
        let slot = slot as usize;
        match edit {
            Edit::Insert(definition) if slot == self.bodies.len() => self.bodies.push(Body::new(definition)),
            Edit::Insert(definition) => self.bodies[slot] = Body::new(definition),
        }
    }

    pub fn states(&self) -> Vec<BodyState> {
        self.bodies.iter().map(Body::state).collect()
    }

    pub fn contact_summary(&self) -> Result<ContactSummary> {
        let mut summary = ContactSummary::default();
        for contact in self.detect(&bounds::Horizon::NOW)?.manifolds {
            let gap = contact.points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min);
            let size = contact.bodies.map(|slot| self.bodies[slot].size()).into_iter().fold(f64::INFINITY, f64::min);
            summary.touching += u64::from(gap < tuning::TOUCHING * size);
            summary.deepest_overlap = summary.deepest_overlap.max(-gap as f32);
        }
        Ok(summary)
    }

    /// The pairs and contacts of the present instant, or with `settings` those that the next step would use.
    pub fn trace(&self, settings: Option<&crate::Settings>) -> Result<Trace> {
        let found = self.detect(&settings.map_or(bounds::Horizon::NOW, bounds::Horizon::of_step))?;
        let pairs = found.pairs.iter().map(|pair| pair.map(|slot| slot as u32)).collect();
        Ok(Trace::sorted(pairs, found.manifolds.iter().map(contacts::Manifold::traced).collect()))
    }
}
