//! Forces, and the bodies' new states. The gathers integrate the substeps.

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

pub fn apply_forces(step: &mut Schedule<'_>, has_pushes: bool) {
    step.run_if(has_pushes, &[Push]);
    step.run_if(step.capacity.extras.controls, &[Force]);
}

pub fn finalize(step: &mut Schedule<'_>) {
    step.run(&[Integrate]);
    step.run_if(step.features.kinematic > 0, &[Drive]);
}

pub fn place_origins(step: &mut Schedule<'_>) {
    step.run_if(step.features.has_off_centre(), &[Origins]);
}

pub fn wrap(step: &mut Schedule<'_>) {
    step.run_if(step.is_periodic, &[Wrap]);
}
