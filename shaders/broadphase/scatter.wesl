// For each slot: files the body at its sorted index. Neighbours in space become neighbours in memory for the rest of
// the step.

import package::broadphase::records::Proxy;
import package::buffers::read::{aabbs, bodies, cells, parameters};
import package::buffers::write::{placements, proxies};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || placements[slot].sorted_index == NONE {
        return;
    }
    let sorted_index = cells[placements[slot].bucket] + placements[slot].rank;
    placements[slot].sorted_index = sorted_index;
    proxies[sorted_index] = Proxy(aabbs[slot], slot, bodies[slot].world, bodies[slot].groups, bodies[slot].collides_with);
}
