//! Bodies that are welded into one.

use crate::gpu::pipeline::kernels::Kernel::{self, *};
use crate::gpu::pipeline::schedule::Schedule;
use crate::model::tuning::LOAD_ROUNDS;

/// Once the graph is built.
pub fn weigh(step: &mut Schedule<'_>) {
    step.run_if(step.has_weldments, &[Enrol, PlaceMembers, Weigh]);
}

/// After a gather.
pub fn solve(step: &mut Schedule<'_>) {
    step.run_if(step.has_weldments, &[SumMembers, SolveWeldments, CarryMembers]);
}

pub fn find_mobilities(step: &mut Schedule<'_>) {
    step.run_if(step.has_weldments, &[MemberMobility]);
}

/// In an impact round: sums what the members have gathered, counts their impacts, and then runs `kernel`.
pub fn answer_impacts(step: &mut Schedule<'_>, kernel: Kernel) {
    step.run_if(step.has_weldments, &[SumMemberImpacts, SolveWeldmentImpacts, kernel]);
}

/// After the substeps.
pub fn find_loads(step: &mut Schedule<'_>) {
    let last_iteration = step.list.iteration;
    for round in 0..=LOAD_ROUNDS {
        step.list.iteration = round;
        step.run_if(step.has_weldments, &[LoadResiduals, if round < LOAD_ROUNDS { DirectLoads } else { SettleWelds }]);
    }
    step.list.iteration = last_iteration;
}
