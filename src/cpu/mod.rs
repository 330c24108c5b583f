//! The reference solver: the same method as the shaders, in plain `f64`, written to be read. Start at `step.rs`.
//!
//! Where it can, it gets to the same answer by another road, so that the two do not share mistakes: it sweeps an axis
//! for pairs where the GPU uses a grid, and builds each contact's matrix row by row where the GPU has closed forms.

mod articulations;
mod body;
mod broadphase;
mod ccd;
mod common;
mod edits;
mod effort;
mod emitters;
mod fields;
mod integrate;
mod joints;
mod narrowphase;
mod queries;
mod reports;
mod shapes;
mod sleep;
mod solver;
mod step;
#[cfg(test)]
mod tests;
mod weldments;

use std::collections::BTreeMap;

use crate::cpu::body::{Body, Space};
use crate::cpu::broadphase::travel::Horizon;
use crate::cpu::joints::frame::Joint;
use crate::model::trace::{Trace, TracedContact};
use crate::model::{ContactSummary, Field, Outcome, Pose, RawState, RawWorld, Result, Settings, StepReport, tuning};

#[derive(Clone, Debug, Default)]
pub(crate) struct CpuWorld {
    /// By slot, as the joints are.
    bodies: Vec<Body>,
    joints: Vec<Option<Joint>>,
    history: solver::warm_start::history::History,
    space: Space,
    /// By slot: each kinematic body's pose when its present collision step began.
    starts: BTreeMap<usize, Pose>,
    pub wall_maps: reports::wall_map::WallMaps,
    /// The next step takes these in place of its own, so that `check` can compare the solvers alone.
    pub given_contacts: Option<Vec<TracedContact>>,
    pub steps: u64,
    pub report: StepReport,
    pub outcomes: Vec<Outcome>,
    /// The slots of the sensors that remove what they sense, in order.
    pub sinks: Vec<u32>,
    /// Those that act, the water first.
    pub fields: Vec<Field>,
    /// By emitter: the bodies that it has let in.
    emitters: Vec<u32>,
}

impl CpuWorld {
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
