// For each head of the history, after edits: wakes the sleepers that lean on a body which was moved, changed or removed.

import package::buffers::read::{grid, history_heads, history_links, history_loads, parameters, plan, states};
import package::common::maths::{item, unpacked};
import package::constants::{ASLEEP, WORKGROUP};
import package::dialects::portable::Thread;
import package::sleep::wake::wake;
import package::solver::history::recorded_slots;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let head = item(thread);
    if head >= parameters.heads || plan.halted != 0u || grid.sleeping_levels == 0u {
        return;
    }
    for (var next = history_heads[head]; next != 0u; next = history_links[next - 1u].next) {
        // A record with no load is there only because somebody is watching, which must change nothing.
        if states[history_links[next - 1u].key / 2u].marks != 0u && any(unpacked(history_loads[next - 1u]) != vec3(0.0)) {
            let slot = recorded_slots(head, next - 1u).x;
            if states[slot].status == ASLEEP {
                wake(slot);
            }
        }
    }
}
