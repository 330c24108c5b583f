// Lists a body that an impact round has struck, for the next round's marks, and counts the round.

import package::buffers::atomics::next_marks;
import package::buffers::read::{iteration, plan};
import package::buffers::write::adjacencies;
import package::common::threads::dispatch_of;
import package::constants::{MARK_LANES, STRIKE, WORKGROUP};
import package::tuning::MOST_STRIKES;

fn ask_for_marks(threads: u32) {
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&next_marks[iteration.index].marks.workgroups[axis], dispatch_of(threads, WORKGROUP).workgroups[axis]);
    }
}

// Where a hub is struck, or many bodies, it is quicker to go through all the contacts than through their edges.
fn list_struck(sorted_index: u32, is_hub: bool) {
    let rank = atomicAdd(&next_marks[iteration.index].marks.count, 1u);
    adjacencies[rank].lists.struck = sorted_index;
    adjacencies[sorted_index].struck_rank = rank;
    if (adjacencies[sorted_index].flags & 0xffffu) < MOST_STRIKES * STRIKE {
        adjacencies[sorted_index].flags += STRIKE;
    }
    let most = plan.sorted_count / MARK_LANES;
    if is_hub || rank == most {
        atomicStore(&next_marks[iteration.index].takes_all, 1u);
        ask_for_marks(max(max(plan.balls.count, plan.manifolds.count), 1u));
    }
    if rank < most && rank * MARK_LANES % WORKGROUP == 0u {
        ask_for_marks((rank + 1u) * MARK_LANES);
    }
}
