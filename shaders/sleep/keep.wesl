// For each record that was copied aside: puts it at the front of the next step's history.

import package::buffers::atomics::history_heads;
import package::buffers::read::{carried, plan};
import package::buffers::write::{history_links, history_loads};
import package::common::maths::{has, item};
import package::constants::{FIRST_RECORD, WORKGROUP};
import package::dialects::portable::Thread;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index < plan.carried.w {
        var link = carried[index].link;
        if has(link.next, FIRST_RECORD) {
            link.next = atomicExchange(&history_heads[link.next & ~FIRST_RECORD], index + 1u);
        }
        history_links[index] = link;
        history_loads[index] = carried[index].load;
    }
}
