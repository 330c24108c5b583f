//! Islands that fall asleep and wake whole.

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

/// Before the grid is built: wakes what users' own passes push or drive.
pub fn wake_controlled(step: &mut Schedule<'_>) {
    let is_needed = step.may_sleep && step.capacity.extras.controls;
    step.run_if(is_needed, &[WakeControlledBodies]);
    step.run_if(is_needed && step.has_joints, &[WakeControlledJoints]);
}

pub fn wake_islands(step: &mut Schedule<'_>) {
    if step.may_sleep {
        step.run(&[WakeNear]);
        step.run_if(step.is_periodic, &[WakeAcross]);
        step.run_if(step.conditions.follows_edits, &[WakeUnsupported]);
        step.run_if(step.has_joints, &[JointWake]);
        step.run(&[WakeIslands, Carry]);
    }
}

pub fn sleep_islands(step: &mut Schedule<'_>) {
    if step.may_sleep {
        step.run(&[Keep, TieContacts]);
        step.run_if(step.has_joints, &[TieJoints]);
        step.run(&[CountIslands, SleepIslands]);
    }
}
