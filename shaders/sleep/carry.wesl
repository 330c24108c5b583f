// For each body that stays asleep: copies its history aside, so that it wakes with the loads that it had.

import package::buffers::atomics::counters;
import package::buffers::read::{entries, history_heads, history_links, history_loads, parameters, plan};
import package::buffers::write::{carried, placements};
import package::common::maths::{has, item};
import package::common::records::{Carried, HistoryLink};
import package::constants::{DORMANT, DYNAMIC, FRESH, NONE, WORKGROUP};

fn flags_of(slot: u32) -> u32 {
    let place = placements[slot].place;
    if place == NONE {
        return 0u;
    }
    return entries[place].bounds.flags;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || !has(flags_of(slot), DORMANT) {
        return;
    }
    atomicAdd(&counters.asleep, 1u);
    var count = 0u;
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        count += 1u + (history_links[next - 1u].key & 1u);
    }
    var at = atomicAdd(&counters.carried, count);
    var head = 0u;
    for (var next = select(history_heads[slot], 0u, at + count > parameters.history_capacity); next != 0u; ) {
        let link = history_links[next - 1u];
        // A contact with a body that is awake is solved, and gets a new record. One that is gone or placed has left.
        let partner = flags_of(link.key / 2u);
        if partner != 0u && !has(partner, DYNAMIC | FRESH) {
            carried[at] = Carried(HistoryLink(link.key, head), history_loads[next - 1u]);
            head = at + 1u;
            if has(link.key, 1u) {
                carried[at + 1u] = Carried(history_links[next], history_loads[next]);
            }
        }
        at += 1u + (link.key & 1u);
        next = link.next;
    }
    placements[slot].carried = head + 1u;
}
