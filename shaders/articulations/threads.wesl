// One thread takes a whole articulation, so their workgroups are small.

import package::buffers::read::{adjacencies, articulations, links, plan};
import package::common::threads::{Thread, item_among};
import package::constants::ARTICULATION_THREADS;
import package::effort::pace::take_substep;

fn articulation_of(thread: Thread) -> u32 {
    return item_among(thread, ARTICULATION_THREADS);
}

// The first of its links, and the end of them. It takes its pace. There are none past the last articulation, or after
// its last substep.
fn nodes_in(index: u32) -> vec2<u32> {
    if index >= plan.articulations.count || articulations[index].count == 0u {
        return vec2(0u);
    }
    let start = articulations[index].start;
    return start + vec2(0u, select(0u, articulations[index].count, take_substep(adjacencies[links[start].lineage.sorted_index].effort)));
}
