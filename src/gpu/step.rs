//! One step, whole, as a flat list of dispatches.

use super::census::Census;
use super::kernels::Kernel::{self, *};
use crate::model::tuning::SWEEPS;

#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    pub kernel: Kernel,
    /// The number of the sweep or the impact round in the step.
    pub stage: u32,
}

#[derive(Default)]
struct List {
    dispatches: Vec<Dispatch>,
    stage: u32,
}

impl List {
    fn run(&mut self, kernels: &[Kernel]) {
        self.dispatches.extend(kernels.iter().map(|&kernel| Dispatch { kernel, stage: self.stage }));
    }

    fn run_if(&mut self, is_needed: bool, kernel: Kernel) {
        if is_needed {
            self.run(&[kernel]);
        }
    }

    fn detect(&mut self, census: &Census) {
        self.run(&[Bounds, Count, ScanSums, Scan, Scatter, Pairs, Plan]);
        self.run_if(census.has_ball_contacts(), BallContacts);
        self.run_if(census.has_box_pairs(), BoxContacts);
        self.run_if(census.has_mixed_pairs(), MixedContacts);
    }
}

pub fn step(census: &Census, substeps: u32, has_hubs: bool) -> Vec<Dispatch> {
    let (balls, manifolds) = (census.has_ball_contacts(), census.has_manifolds());
    let mut list = List::default();
    list.detect(census);
    // After this plan, nothing can fail to fit.
    list.run(&[Load, Plan, Link, Order]);
    list.run_if(balls && census.has_seams(), BallSeams);
    list.run_if(manifolds && census.has_seams(), ManifoldSeams);
    list.run_if(balls, BallWarmStart);
    list.run_if(manifolds, ManifoldWarmStart);
    list.run(&[Gather]);
    list.run_if(has_hubs, HubGather);
    list.run_if(balls, BallUntangle);
    list.run_if(manifolds, ManifoldUntangle);
    list.run(&[NudgeGather]);
    list.run_if(has_hubs, HubNudgeGather);

    for substep in 0..substeps {
        let stages = substep * SWEEPS..(substep + 1) * SWEEPS;
        for stage in stages.clone().filter(|_| census.has_impacts()) {
            list.stage = stage;
            list.run_if(balls, BallMark);
            list.run_if(manifolds, ManifoldMark);
            list.run_if(balls, BallImpact);
            list.run_if(manifolds, ManifoldImpact);
            list.run(&[ImpactGather]);
            list.run_if(has_hubs, HubImpactGather);
        }
        for stage in stages {
            list.stage = stage;
            let is_first = stage % SWEEPS == 0;
            list.run_if(balls, if is_first { FirstBallSweep } else { BallSweep });
            list.run_if(manifolds, if is_first { FirstManifoldSweep } else { ManifoldSweep });
            list.run(&[Gather]);
            list.run_if(has_hubs, HubGather);
        }
    }
    list.run(&[HoldBack, Integrate, Remember]);
    list.dispatches
}

/// Finds the contacts and changes nothing.
pub fn survey(census: &Census) -> Vec<Dispatch> {
    let mut list = List::default();
    list.detect(census);
    list.run(&[Plan, Survey]);
    list.dispatches
}
