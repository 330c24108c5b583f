//! A flat list of dispatches.

use super::kernels::Kernel::*;
use super::kernels::{COHESIVE, COUPLED, FIRST, FOR_ALL, Kernel, Variant};
use crate::gpu::layout::records::Round;
use crate::model::tuning::ITERATIONS;

#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub variant: Variant,
    /// The number of the iteration or the impact round in the step, or of the round in a batch of changes or queries.
    pub iteration: u32,
    /// The edits or queries in that round.
    pub items: u32,
}

#[derive(Default)]
pub struct List {
    pub dispatches: Vec<Dispatch>,
    /// For the dispatches that are added next.
    pub iteration: u32,
    pub is_cohesive: bool,
    pub is_coupled: bool,
    pub least_substeps: u32,
}

impl List {
    pub fn of(kernels: &[Kernel]) -> Self {
        let mut list = Self::default();
        list.run(kernels);
        list
    }

    /// They are numbered from 0, as in their buffer.
    pub fn run_rounds(&mut self, rounds: impl Iterator<Item = (Kernel, Round)>) {
        let dispatch = |((kernel, round), iteration): ((Kernel, Round), u32)| Dispatch {
            variant: kernel.plain(),
            iteration,
            items: round.end - round.start,
        };
        self.dispatches.extend(rounds.zip(0..).map(dispatch));
    }

    /// Whether every island has the present substep.
    pub fn is_for_all(&self) -> bool {
        self.iteration / ITERATIONS < self.least_substeps
    }

    pub fn run(&mut self, kernels: &[Kernel]) {
        let iteration = self.iteration;
        let options = (u8::from(iteration.is_multiple_of(ITERATIONS)) * FIRST)
            | (u8::from(self.is_cohesive) * COHESIVE)
            | (u8::from(self.is_coupled) * COUPLED)
            | (u8::from(self.is_for_all()) * FOR_ALL);
        let dispatch = |kernel: &Kernel| Dispatch { variant: kernel.variant(options), iteration, items: 0 };
        self.dispatches.extend(kernels.iter().map(dispatch));
    }

    pub fn run_if(&mut self, is_needed: bool, kernels: &[Kernel]) {
        self.run(if is_needed { kernels } else { &[] });
    }

    /// Brings what users' own passes read up to date.
    pub fn publish_if(&mut self, has_controls: bool, has_joints: bool) {
        self.run_if(has_controls, &[Publish]);
        self.run_if(has_controls && has_joints, &[JointRead]);
    }
}
