//! The reference solver: the same method as the shaders, in plain `f64`, written to be read. Start at `step.rs`.
//!
//! Where it can, it gets to the same answer by another road, so that the two do not share mistakes: it sweeps an axis
//! for pairs where the GPU uses a grid, and builds each contact's matrix row by row where the GPU has closed forms.

mod approach;
mod ball_contacts;
mod body;
mod bounds;
mod box_contacts;
mod brace;
mod clump_contacts;
mod cohesion;
mod contact_law;
mod contacts;
mod edit;
mod hits;
mod hold_back;
mod impacts;
mod integrate;
mod joints;
mod keep_out;
mod linkage;
mod mechanisms;
mod pairs;
mod piece_contacts;
mod pieces;
mod queries;
mod reports;
mod rims;
mod rows;
mod rules;
mod seams;
mod separation;
mod sleep;
mod spatial;
mod step;
mod sweeps;
#[cfg(test)]
mod tests;
mod traffic;
mod tree;
mod turning;
mod untangle;
mod wall_maps;
mod warm_start;

use crate::model::{ContactSummary, RawState, RawWorld, Result, Settings, StepReport, Tidings, tuning};
use crate::trace::{Trace, TracedContact};
use body::{Body, Space};
use bounds::Horizon;
use joints::Joint;

#[derive(Clone, Debug, Default)]
pub(crate) struct CpuWorld {
    /// By slot, as the joints are.
    bodies: Vec<Body>,
    joints: Vec<Option<Joint>>,
    history: warm_start::History,
    space: Space,
    pub wall_maps: wall_maps::WallMaps,
    /// The next step takes these in place of its own, so that `check` can compare the solvers alone.
    pub given_contacts: Option<Vec<TracedContact>>,
    pub steps: u64,
    pub report: StepReport,
    pub news: Vec<Tidings>,
    /// The slots of the sensors that remove what they sense, in order.
    pub sinks: Vec<u32>,
    /// By feed: the bodies that it has let in.
    feeds: Vec<u32>,
}

impl CpuWorld {
    fn whole_joints(&self) -> impl Iterator<Item = (usize, &Joint)> {
        self.joints
            .iter()
            .enumerate()
            .filter_map(|(index, joint)| Some((index, joint.as_ref().filter(|joint| !joint.state.is_broken)?)))
    }

    /// Takes up what the settings say of space.
    pub fn configure(&mut self, settings: &Settings) {
        let space = Space { periods: settings.periods(), bridge_reach: settings.bridge_reach() };
        let has_moved = std::mem::replace(&mut self.space, space).periods != space.periods;
        self.bodies.iter_mut().for_each(|body| body.space = space);
        self.bodies.iter_mut().filter(|_| has_moved).for_each(Body::wrap);
    }

    pub fn state(&self, slot: u32) -> RawState {
        self.bodies[slot as usize].raw()
    }

    pub fn raw(&self) -> RawWorld {
        let joints =
            self.joints.iter().map(|joint| joint.as_ref().map(|joint| joint.state).unwrap_or_default()).collect();
        RawWorld {
            steps: self.steps,
            states: self.bodies.iter().map(Body::raw).collect(),
            joints,
            contacts: self.history.values().copied().collect(),
        }
    }

    /// The bodies are restored one by one; this is the rest.
    pub fn restore(&mut self, raw: &RawWorld) {
        self.steps = raw.steps;
        self.history = raw.contacts.iter().map(|&contact| ((contact.slots, contact.feature), contact)).collect();
    }

    pub fn contact_summary(&self) -> Result<ContactSummary> {
        let mut summary = ContactSummary::default();
        for contact in self.find_manifolds(&self.find_pairs(&Horizon::NOW)?.1, &Horizon::NOW) {
            let gap = contact.least_gap();
            let size = contact.bodies.map(|slot| self.bodies[slot].size()).into_iter().fold(f64::INFINITY, f64::min);
            summary.touching += u64::from(gap < tuning::TOUCHING * size);
            summary.deepest_overlap = summary.deepest_overlap.max(-gap as f32);
        }
        Ok(summary)
    }

    /// The pairs and contacts of the present instant, or with `settings` those that the next step would use.
    pub fn trace(&self, settings: Option<&Settings>) -> Result<Trace> {
        let (horizon, are_joined) = (settings.map_or(Horizon::NOW, Horizon::of_step), self.joined());
        let (_, pairs) = self.find_pairs(&horizon)?;
        let contacts =
            self.find_manifolds(&pairs, &horizon).iter().map(|manifold| manifold.traced(&self.bodies)).collect();
        let unjoined = pairs.into_iter().filter(|&[one, other]| !are_joined(one, other));
        Ok(Trace::sorted(unjoined.map(|pair| pair.map(|slot| slot as u32)).collect(), contacts))
    }
}
