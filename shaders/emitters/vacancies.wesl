// For each bucket, once the grid has told what is in the way of a spawn's bodies: starts the table of `ranks.wesl`
// in its memory.

import package::buffers::read::{bodies, parameters, states};
import package::buffers::write::{ranks, scan_sums};
import package::common::threads::{Thread, item};
import package::constants::{EMPTY, NONE, WORKGROUP};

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
    ranks[index] = u32(counts);
    if index < arrayLength(&scan_sums) {
        scan_sums[index] = 0u;
    }
}
