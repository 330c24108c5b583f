// Lists the bodies that are squeezed in the coming substep.

import package::buffers::atomics::squeezes;
import package::buffers::read::{extra_substeps, iteration, plan};
import package::buffers::write::adjacencies;
import package::common::records::Dispatch;
import package::common::threads::dispatch_of;
import package::constants::WORKGROUP;
import package::tuning::ITERATIONS;

// A substep's last gather is the first of the next.
fn coming_substep() -> u32 {
    return (iteration.index + 1u) / ITERATIONS;
}

// `list` counts the dispatches of a `Squeeze`.
fn ask_for(list: u32, dispatch: Dispatch) {
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&squeezes[coming_substep()][list].workgroups[axis], dispatch.workgroups[axis]);
    }
}

fn list_squeezed(sorted_index: u32) {
    let rank = atomicAdd(&squeezes[coming_substep()][0].count, 1u);
    adjacencies[rank].lists.clustered = sorted_index;
    if rank % WORKGROUP == 0u {
        ask_for(0u, dispatch_of(rank + 1u, WORKGROUP));
    }
    if rank == 0u {
        let extra = extra_substeps[coming_substep()].bodies;
        ask_for(1u, dispatch_of(select(extra.count, plan.gathered.count, extra.count == 0u), WORKGROUP));
        ask_for(2u, plan.articulations);
    }
}
