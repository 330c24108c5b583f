// For each place: sorts the body's links by the slot at their other end, with the distant contacts last. Sums in this
// order are the same in every run. A hub's are left as they are: its sums do not depend on order, and a large
// one is given its parts.

import package::buffers::atomics::counters;
import package::buffers::read::plan;
import package::buffers::write::{hub_parts, ranges};
import package::common::threads::{Thread, item};
import package::constants::{HUB_LINKS, NONE, WORKGROUP};
import package::solver::graph::sort_edges::sort_links;
import package::solver::hubs::parts::{Hub, packed_hub, parts_for, parts_of_hub};

fn give_parts(place: u32, parts: u32) {
    let first = atomicAdd(&counters.parts_given, parts);
    ranges[place].hub = packed_hub(Hub(vec2(0u), false, first));
    for (var part = first; part < first + parts; part++) {
        hub_parts[part].place = place;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let place = item(thread);
    if place >= plan.places {
        return;
    }
    let count = ranges[place].degree;
    if count <= HUB_LINKS {
        ranges[place].gathered = sort_links(ranges[place].start, count);
    } else if count != NONE {
        ranges[place].gathered = count;
        if parts_of_hub(ranges[place]) > 0u {
            give_parts(place, parts_for(count));
        }
    }
}
