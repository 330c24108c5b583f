// For each record that was copied aside: puts it at the front of the next step's history.

import package::buffers::read::{carried, plan};
import package::buffers::write::{history_links, history_loads};
import package::common::maths::item;
import package::constants::WORKGROUP;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index < plan.carried.w {
        history_links[index] = carried[index].link;
        history_loads[index] = carried[index].load;
    }
}
