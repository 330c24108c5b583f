// For each head of the history, after edits: wakes the sleepers that lean on a body which was moved, changed or
// removed.

import package::buffers::read::{grid, history, history_heads, parameters, plan, states};
import package::common::maths::unpacked;
import package::common::threads::{Thread, item};
import package::constants::{ASLEEP, WORKGROUP};
import package::sleep::wake::wake;
import package::solver::warm_start::history::recorded_slots;
import package::solver::warm_start::history_format::{next_in, partner_in};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let head = item(thread);
    if head >= parameters.heads || plan.halted != 0u || grid.sleeping_levels == 0u {
        return;
    }
    for (var next = history_heads[head]; next != 0u; next = next_in(history[next - 1u])) {
        // A record with no load is there only because somebody is watching, which must change nothing.
        if states[partner_in(history[next - 1u])].marks != 0u && any(unpacked(history[next - 1u].load) != vec3(0.0)) {
            let slot = recorded_slots(head, next - 1u).x;
            if states[slot].status == ASLEEP {
                wake(slot);
            }
        }
    }
}
