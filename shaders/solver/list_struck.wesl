// Lists a body that an impact round has struck, for the next round's marks.

import package::buffers::atomics::next_marks;
import package::buffers::read::{iteration, plan};
import package::buffers::write::ranges;
import package::constants::{MARK_LANES, ROW_WORKGROUPS, WORKGROUP};

fn ask_for_marks(threads: u32) {
    let last = (threads - 1u) / WORKGROUP;
    atomicMax(&next_marks[iteration.index][0], min(last + 1u, ROW_WORKGROUPS));
    atomicMax(&next_marks[iteration.index][1], last / ROW_WORKGROUPS + 1u);
    atomicStore(&next_marks[iteration.index][2], 1u);
}

// Where a hub is struck, or many bodies, it is quicker to go through all the contacts than through their links.
fn list_struck(place: u32, is_hub: bool) {
    let rank = atomicAdd(&next_marks[iteration.index][3], 1u);
    ranges[rank].shortlisted = place;
    ranges[place].struck = rank;
    let most = plan.places / MARK_LANES;
    if is_hub || rank == most {
        atomicStore(&next_marks[iteration.index][4], 1u);
        ask_for_marks(max(max(plan.balls.w, plan.manifolds.w), 1u));
    }
    if rank < most && rank * MARK_LANES % WORKGROUP == 0u {
        ask_for_marks((rank + 1u) * MARK_LANES);
    }
}
