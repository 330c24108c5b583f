//! Emitters and sinks: bodies that the GPU inserts and removes by itself.

pub mod spawn;

use crate::gpu::pipeline::kernels::Kernel::{self, *};
use crate::gpu::pipeline::schedule::Schedule;

/// After a query for their overlaps, they insert those of an emitter's candidates that have room.
pub const SPAWN: [Kernel; 9] = [Plan, Vacancies, Bar, Contest, ScanSums, Scan, Quota, Assign, Admit];

pub fn drain(step: &mut Schedule<'_>) {
    let has_sinks = !step.conditions.sinks.is_empty();
    step.run_if(has_sinks, &[Drain]);
    step.run_if(has_sinks && step.has_joints, &[CutJoints]);
}
