// For each sleeper, after edits: wakes it if a body that it leans on was moved, changed or removed.

import package::buffers::read::{history_heads, history_links, parameters, plan, states};
import package::common::maths::item;
import package::constants::{ASLEEP, WORKGROUP};
import package::sleep::wake::wake;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || states[slot].status != ASLEEP {
        return;
    }
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        if states[history_links[next - 1u].key / 2u].marks != 0u {
            wake(slot);
        }
    }
}
