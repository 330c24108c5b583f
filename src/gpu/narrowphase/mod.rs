//! The narrow phase: speculative contacts for each pair.

pub mod inspect;

use crate::gpu::pipeline::kernels::Kernel::*;
use crate::gpu::pipeline::schedule::Schedule;

pub fn find_contacts(step: &mut Schedule<'_>) {
    let features = step.features;
    let has_pieces = features.general > 0 || step.capacity.has_whirl_passes;
    if features.colliders > 0 {
        step.run_if(features.has_ball_contacts(), &[BallContacts]);
        step.run_if(features.has_box_pairs(), &[BoxContacts]);
        step.run_if(features.has_mixed_pairs(), &[MixedContacts]);
    }
    step.run_if(has_pieces || features.sensors > 0, &[Expand, Plan]);
    step.run_if(has_pieces, &[PieceContacts]);
    step.run_if(features.clumps > 0, &[ClumpContacts]);
}

/// It looks for a contact's neighbours in the constraint graph.
pub fn drop_internal_edges(step: &mut Schedule<'_>) {
    step.run_on_contacts(step.features.has_internal_edges(), [BallInternalEdges, ManifoldInternalEdges]);
}
