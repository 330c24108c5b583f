//! Gives each island the substeps and the collision steps that it needs.

pub mod needs;
pub mod provision;

use crate::gpu::broadphase::BUILD_GRID;
use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;
use crate::gpu::sleep;

/// Before a step's grid is built: builds one for each later collision step, from the paths that are foreseen, and ties or
/// wakes what meets there.
pub fn probe(step: &mut Schedule<'_>) {
    for probe in 1..if step.is_first { step.conditions.part.count } else { 0 } {
        step.list.iteration = probe;
        step.run(&[ProbeAabbs]);
        step.list.iteration = 0;
        step.run(&BUILD_GRID[1..]);
        sleep::wake_near(step);
        step.run(&[TieProbe]);
        step.run_if(step.is_periodic, &[TieProbeAcross]);
        step.run(&[ClearGrid]);
    }
}

pub fn grant(step: &mut Schedule<'_>) {
    step.run_if(step.is_first && step.has_joints, &[Springs]);
    if step.is_first && step.has_effort_passes {
        step.run(&[TieEffort]);
        step.run_if(step.is_periodic, &[TieEffortAcross]);
        step.run_if(step.has_joints, &[TieEffortJoints]);
        step.run(&[SumEffort, Justify, Grant]);
    }
}

pub fn list_extra(step: &mut Schedule<'_>, substeps: u32) {
    step.run_if(substeps > step.conditions.settings.substeps(), &[CountExtra, ScheduleExtra, ListExtra]);
}

pub fn ask(step: &mut Schedule<'_>) {
    step.run_on_contacts(true, [BallOverlap, ManifoldOverlap]);
    step.run_if(step.has_contacts(), &[Jam]);
    step.run_if(step.has_iterative_joints, &[Stretch]);
    step.run(&[Ask]);
}
