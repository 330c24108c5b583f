// For each sleeper, after edits: wakes it if a body that it leans on was moved, changed or removed.

import package::buffers::read::{history_heads, history_links, history_loads, parameters, plan, states};
import package::common::maths::{item, unpacked};
import package::constants::{ASLEEP, WORKGROUP};
import package::sleep::wake::wake;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || states[slot].status != ASLEEP {
        return;
    }
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        // A record with no load is there only because somebody is watching, which must change nothing.
        if states[history_links[next - 1u].key / 2u].marks != 0u && any(unpacked(history_loads[next - 1u]) != vec3(0.0)) {
            wake(slot);
        }
    }
}
