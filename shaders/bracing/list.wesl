// Lists a body whose brace may change in the coming substep.

import package::bracing::need::{coming_substep, yielding_of};
import package::buffers::atomics::squeezes;
import package::buffers::write::ranges;
import package::constants::{ROW_WORKGROUPS, WORKGROUP};
import package::tuning::BRACE_ONSET;

// `strongest` is the most speed that any one link gives it.
fn list_if_squeezed(place: u32, brace: f32, strongest: f32, size: f32) -> bool {
    if brace <= 1.0 && strongest <= BRACE_ONSET * yielding_of(size) {
        return false;
    }
    let substep = coming_substep();
    let index = atomicAdd(&squeezes[substep][3], 1u);
    ranges[index].shortlisted = place;
    if index % WORKGROUP == 0u {
        atomicMax(&squeezes[substep][0], min(index / WORKGROUP + 1u, ROW_WORKGROUPS));
        atomicMax(&squeezes[substep][1], index / WORKGROUP / ROW_WORKGROUPS + 1u);
        atomicStore(&squeezes[substep][2], 1u);
    }
    return true;
}
