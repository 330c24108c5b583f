// For each bucket, once the grid has told what is in the way of an offer's bodies: reuses it for the scan that ranks them.
// A 1 stands for each free slot. After the slots, `contest.wesl` puts one for each body of the offer that has room.

import package::buffers::read::{bodies, parameters, states};
import package::buffers::write::{cells, scan_sums};
import package::common::maths::item;
import package::constants::{EMPTY, NONE, WORKGROUP};
import package::dialects::portable::Thread;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.buckets {
        return;
    }
    var counts = false;
    if index < parameters.slots {
        // A slot that has run out of generations is not used again.
        counts = states[index].status == EMPTY && bodies[index].generation != NONE;
    }
    cells[index] = u32(counts);
    if index < arrayLength(&scan_sums) {
        scan_sums[index] = 0u;
    }
}
