// Lists the bodies whose brace may change in the coming substep.

import package::buffers::atomics::squeezes;
import package::buffers::write::adjacencies;
import package::common::threads::dispatch_of;
import package::constants::WORKGROUP;
import package::solver::bracing::need::{coming_substep, yielding_of};
import package::tuning::BRACE_ONSET;

// `strongest` is the most speed that any one edge gives it.
fn is_squeezed(brace: f32, strongest: f32, size: f32) -> bool {
    return brace > 1.0 || strongest > BRACE_ONSET * yielding_of(size);
}

fn list_squeezed(sorted_index: u32) {
    let substep = coming_substep();
    let rank = atomicAdd(&squeezes[substep].count, 1u);
    adjacencies[rank].lists.squeezed = sorted_index;
    for (var axis = 0u; axis < select(0u, 3u, rank % WORKGROUP == 0u); axis++) {
        atomicMax(&squeezes[substep].workgroups[axis], dispatch_of(rank + 1u, WORKGROUP).workgroups[axis]);
    }
}
