//! Trees of joints, and linkages, which are solved exactly.

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

pub fn grow(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[GrowTrees]);
    step.run_if(step.has_parts, &[JoinParts, CountParts, GrowParts, FormWeldments]);
    step.run_if(step.has_joints, &[Enlist]);
}

pub fn find_mobilities(step: &mut Schedule<'_>) {
    step.run_if(step.has_articulations && step.has_iterations(), &[FindMobility]);
}

pub fn solve(step: &mut Schedule<'_>) {
    step.run_if(step.has_articulations, &[Solve]);
    step.run_if(step.has_linkages, &[SolveLinkages]);
}
