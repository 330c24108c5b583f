//! Islands that fall asleep and wake whole.

pub mod activity;

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

/// Before the grid is built: wakes what users' own passes push or drive.
pub fn wake_controlled(step: &mut Schedule<'_>) {
    let is_needed = step.may_sleep && step.is_first && step.capacity.extras.controls;
    step.run_if(is_needed, &[WakeControlledBodies]);
    step.run_if(is_needed && step.has_joints, &[WakeControlledJoints]);
}

pub fn wake_near(step: &mut Schedule<'_>) {
    step.run_if(step.may_sleep, &[WakeNear]);
    step.run_if(step.may_sleep && step.is_periodic, &[WakeAcross]);
}

/// Islands wake only as a step begins. In its later collision steps, those that have none of their own are carried as
/// sleepers are.
pub fn wake_islands(step: &mut Schedule<'_>) {
    if step.may_sleep && step.is_first {
        wake_near(step);
        step.run_if(step.conditions.follows_edits, &[WakeUnsupported]);
        step.run_if(step.has_joints, &[JointWake]);
        step.run(&[WakeIslands]);
    }
    step.run_if(step.may_sleep || !step.is_first, &[Stir, Carry]);
}

pub fn keep_records(step: &mut Schedule<'_>) {
    step.run_if(step.may_sleep || !step.is_first, &[Keep]);
}

pub fn sleep_islands(step: &mut Schedule<'_>) {
    if step.may_sleep {
        step.run_if(step.has_contacts(), &[TieContacts]);
        step.run_if(step.has_joints, &[TieJoints]);
        step.run(&[CountIslands, SleepIslands]);
    }
}
