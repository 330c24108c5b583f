// One thread takes a whole articulation, so their workgroups are small.

import package::buffers::read::{articulations, plan};
import package::common::threads::{Thread, item_among};
import package::constants::ARTICULATION_THREADS;

fn articulation_of(thread: Thread) -> u32 {
    return item_among(thread, ARTICULATION_THREADS);
}

// The first of its links, and the end of them. There are none past the last articulation.
fn nodes_in(index: u32) -> vec2<u32> {
    if index >= plan.articulations.count || articulations[index].count == 0u {
        return vec2(0u);
    }
    return articulations[index].start + vec2(0u, articulations[index].count);
}
