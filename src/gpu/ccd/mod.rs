//! Continuous collision detection (CCD) for what speculative contacts miss.

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

pub fn clamp_to_meshes(step: &mut Schedule<'_>) {
    step.run_if(step.features.has_meshes(), &[ClampToMeshes]);
}

pub fn clamp_motion(step: &mut Schedule<'_>) {
    step.run_if(step.features.colliders > 0, &[ClampMotion]);
    step.run_if(step.features.has_meshes(), &[ReclampToMeshes]);
}
