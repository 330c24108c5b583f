//! What a step tells: contacts, hits, sensors, maps of walls, and what the viewer lays over the picture.

pub mod wall_map;

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

pub fn has_wall_maps(step: &Schedule<'_>) -> bool {
    step.features.has_wall_maps && step.features.has_manifolds()
}

pub fn start(step: &mut Schedule<'_>) {
    let is_needed = step.features.reported > 0;
    step.run_if(step.features.sensors > 0, &[Sense]);
    step.run_if(is_needed, &[Plan, BallWatch, ManifoldWatch]);
    step.run_if(is_needed && step.may_sleep && step.is_first, &[SleepingWatch]);
}

pub fn watch_hits(step: &mut Schedule<'_>) {
    step.run_if(step.features.hits > 0, &[HitWatch]);
}

/// It runs before and after a round's gather, and so sees the velocities on both sides.
pub fn map_impacts(step: &mut Schedule<'_>) {
    step.run_if(has_wall_maps(step), &[ImpactWallMap]);
}

pub fn add_impacts(step: &mut Schedule<'_>) {
    step.run_if(step.features.reported > 0, &[ImpactTotal]);
}

pub fn map_substep(step: &mut Schedule<'_>) {
    step.run_if(has_wall_maps(step), &[WallMap]);
}

pub fn add_substep(step: &mut Schedule<'_>) {
    step.run_if(step.features.reported > 0, &[Total]);
}

pub fn map_sleepers(step: &mut Schedule<'_>) {
    step.run_if(has_wall_maps(step) && step.may_sleep && step.is_first, &[SleepingWallMap]);
}

pub fn finish(step: &mut Schedule<'_>) {
    step.run_if(step.features.reported > 0, &[Levers]);
}

pub fn overlay(step: &mut Schedule<'_>) {
    step.run_on_contacts(step.capacity.extras.marks, [BallMarks, ManifoldMarks]);
    step.run_if(step.capacity.extras.loads, &[Loads, ShowLoads]);
}
