//! Joints, with their limits and drives.

pub mod records;

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

pub fn list(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[JointList, CountJoints]);
}

/// From where the bodies now are.
pub fn prepare(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[Reorient, JointPrepare]);
    step.run_if(step.has_articulations && step.list.is_coupled, &[Couple]);
}

pub fn iterate(step: &mut Schedule<'_>) {
    step.run_if(step.has_iterative_joints, &[IterateJoints]);
}

pub fn settle(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[JointSettle]);
}

/// Before motion is clamped, which would otherwise add a joined body's whole turn to the part that it has made.
pub fn finish_turns(step: &mut Schedule<'_>) {
    step.run_if(step.has_joints, &[Reorient]);
}
