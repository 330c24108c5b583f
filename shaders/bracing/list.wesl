// Lists a body whose brace may change in the coming substep.

import package::bracing::need::coming_substep;
import package::buffers::atomics::squeezes;
import package::buffers::write::ranges;
import package::constants::{ROW_WORKGROUPS, WORKGROUP};

fn list_squeezed(place: u32) {
    let substep = coming_substep();
    let index = atomicAdd(&squeezes[substep][3], 1u);
    ranges[index].squeezed = place;
    if index % WORKGROUP == 0u {
        atomicMax(&squeezes[substep][0], min(index / WORKGROUP + 1u, ROW_WORKGROUPS));
        atomicMax(&squeezes[substep][1], index / WORKGROUP / ROW_WORKGROUPS + 1u);
        atomicStore(&squeezes[substep][2], 1u);
    }
}
