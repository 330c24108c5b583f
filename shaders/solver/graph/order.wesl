// For each sorted body: sorts the body's edges by the slot at their other end, with the inactive contacts last. Sums in
// this order are the same in every run. A hub's are left as they are: its sums do not depend on order, and a large
// one is given its parts.

import package::buffers::atomics::counters;
import package::buffers::read::plan;
import package::buffers::write::{adjacencies, hub_parts};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::solver::graph::sort_edges::sort_edges;
import package::solver::hubs::parts::{Hub, packed_hub, parts_for, parts_of_hub};
import package::tuning::HUB_DEGREE;

fn give_parts(sorted_index: u32, parts: u32) {
    let first = atomicAdd(&counters.parts_given, parts);
    adjacencies[sorted_index].hub = packed_hub(Hub(vec2(0u), first));
    for (var part = first; part < first + parts; part++) {
        hub_parts[part].sorted_index = sorted_index;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count {
        return;
    }
    let count = adjacencies[sorted_index].degree;
    if count <= HUB_DEGREE {
        adjacencies[sorted_index].gathered = sort_edges(adjacencies[sorted_index].start, count);
    } else if count != NONE {
        adjacencies[sorted_index].gathered = count;
        if parts_of_hub(adjacencies[sorted_index]) > 0u {
            give_parts(sorted_index, parts_for(count));
        }
    }
}
