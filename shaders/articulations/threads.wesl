// One thread takes a whole mechanism, so their workgroups are small.

import package::buffers::read::{mechanisms, plan};
import package::common::threads::{Thread, item_among};
import package::constants::MECHANISM_THREADS;

fn mechanism_of(thread: Thread) -> u32 {
    return item_among(thread, MECHANISM_THREADS);
}

// The first of its nodes, and the end of them. There are none past the last mechanism.
fn nodes_in(index: u32) -> vec2<u32> {
    if index >= plan.mechanisms.count || mechanisms[index].count == 0u {
        return vec2(0u);
    }
    return mechanisms[index].start + vec2(0u, mechanisms[index].count);
}
