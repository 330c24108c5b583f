//! The contact solver: the constraint graph, the warm start, impacts, and Jacobi iterations with their gathers.

pub mod bytes;
pub mod history;
pub mod kinds;
#[cfg(test)]
mod warm_start_tests;

use crate::gpu::layout::constants::{
    BALL_PASSES, EXTRA_BALLS, EXTRA_POINTS, EXTRA_WIDE, LINK_PASSES, POINT_PASSES, WIDE_PASSES,
};
use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;
use crate::gpu::{reports, sleep, weldments};
use crate::model::tuning::{ITERATIONS, MOST_IMPACT_TURNS};

/// After its plan, nothing can fail to fit.
pub fn build_graph(step: &mut Schedule<'_>) {
    step.run(&[Load, Plan]);
    step.run_if(step.has_contacts(), &[Connect]);
    step.run_if(step.has_iterative_joints, &[ConnectJoints]);
    step.run_if(step.has_iterations(), &[Order]);
}

pub fn mix_materials(step: &mut Schedule<'_>) {
    step.run_if(step.has_contacts(), &[MixMaterials]);
    step.run_if(step.has_contacts() && step.features.has_rolling(), &[RollingLevers]);
    step.run_if(step.has_manifolds() && step.features.has_surfaces(), &[Convey]);
}

pub fn warm_start(step: &mut Schedule<'_>) {
    let features = step.features;
    step.run_on_contacts(features.has_bonds, [BallBond, ManifoldBond]);
    step.run_if(features.has_bonds && features.has_internal_edges(), &[ShareBonds]);
    step.run_on_contacts(true, [BallWarmStart, ManifoldWarmStart]);
    step.run_on_contacts(features.has_rolling(), [BallRollStart, ManifoldRollStart]);
}

/// The gather between two substeps also sees how the contacts bear on each body.
pub fn gather(step: &mut Schedule<'_>, is_between_substeps: bool) {
    step.run(&[if is_between_substeps { BearingGather } else { Gather }]);
    step.run_if(step.capacity.has_hub_parts, &[HubPart]);
    step.run_if(step.capacity.has_hub_passes, &[HubGather]);
}

pub fn rescale(step: &mut Schedule<'_>) {
    if !step.has_contacts() {
        return;
    }
    step.run(&[TieClusters]);
    step.run_if(step.has_articulations, &[Respond]);
    step.run(&[SumClusters, Scale, ScaledGather]);
    step.run_if(step.capacity.has_hub_passes, &[HubScaledGather]);
    step.run_if(step.has_articulations, &[ScaledSolve]);
    step.run_if(step.has_linkages, &[ScaledSolveLinkages]);
}

pub fn depenetrate(step: &mut Schedule<'_>) {
    step.run_on_contacts(true, [CorrectBalls, CorrectManifolds]);
    step.run_if(step.has_contacts(), &[CorrectionGather]);
    step.run_if(step.capacity.has_hub_passes, &[HubCorrectionGather]);
}

/// The rounds of the substep that begins with this iteration. All but the first take as many turns as steps have lately needed.
pub fn impacts(step: &mut Schedule<'_>, first: u32) {
    step.run_if(first == 0, &[Unrest]);
    impact_round(step);
    let turns = step.capacity.effort.impact_turns();
    for turn in 1..=turns {
        for round in first + 1..first + ITERATIONS {
            step.list.iteration = round;
            impact_round(step);
        }
        step.run(&[if turn == turns && turn < MOST_IMPACT_TURNS { NotAgain } else { Again }]);
    }
}

/// Only the substeps show whether there were enough impact rounds. So what they change for good is kept first.
pub fn back_up(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[BackUpJoints]);
    step.run_if(reports::has_wall_maps(step), &[BackUpWalls]);
}

pub fn halt_if_unfinished(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[RestoreJoints]);
    step.run_if(reports::has_wall_maps(step), &[RestoreWalls]);
    step.run(&[Plan]);
}

fn impact_round(step: &mut Schedule<'_>) {
    step.run_on_contacts(true, [BallMark, ManifoldMark]);
    step.run_if(step.has_articulations, &[ImpactMobility]);
    weldments::answer_impacts(step, MemberImpactMobility);
    step.run_on_contacts(true, [BallImpact, ManifoldImpact]);
    step.run(&[TieImpacts]);
    step.run_if(step.has_articulations, &[RespondToImpacts]);
    weldments::answer_impacts(step, RespondAsWeldments);
    step.run_if(step.has_links(), &[SumLinkImpacts]);
    step.run(&[SumImpacts, ScaleImpacts]);
    reports::map_impacts(step);
    step.run(&[ImpactGather]);
    step.run_if(step.capacity.has_hub_passes, &[HubImpactGather]);
    step.run_if(step.has_articulations, &[Strike]);
    weldments::answer_impacts(step, StrikeMembers);
    reports::map_impacts(step);
    reports::add_impacts(step);
}

pub fn follow_points(step: &mut Schedule<'_>) {
    step.run_if(step.has_manifolds() && step.features.has_moving_points(), &[Follow]);
}

pub fn iterate(step: &mut Schedule<'_>) {
    let features = step.features;
    let passes = if step.list.is_for_all() { u32::MAX } else { step.capacity.effort.passes() };
    let has = |extra: u32, kind: u32| passes & extra != 0 && step.contact_passes & kind != 0;
    let balls = has(EXTRA_BALLS, BALL_PASSES) && features.has_ball_contacts();
    let points = has(EXTRA_POINTS, POINT_PASSES) && features.has_point_contacts();
    let wide = has(EXTRA_WIDE, WIDE_PASSES) && features.has_wide_manifolds();
    step.run_if(balls, &[IterateBalls]);
    step.run_if(balls && features.has_rolling(), &[IterateRollingBalls]);
    step.run_if(points, &[IteratePoints]);
    step.run_if(wide, &[IterateManifolds]);
    step.run_if(step.has_manifolds() && features.has_rolling(), &[IterateRollingManifolds]);
    let links = step.contact_passes & LINK_PASSES != 0 && step.has_links();
    step.run_if(step.has_manifolds() && links, &[IterateArticulated]);
}

/// Keeps the contacts' loads for the next step's warm start.
pub fn remember(step: &mut Schedule<'_>) {
    step.run(&[Forget]);
    sleep::keep_records(step);
    step.run_on_contacts(true, [BallRemember, ManifoldRemember]);
}
