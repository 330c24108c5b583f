// For each head of the history: copies aside the records of the bodies that stay asleep, so that they wake with the loads
// that they had.

import package::buffers::atomics::counters;
import package::buffers::read::{
    entries, grid, history_heads, history_links, history_loads, parameters, placements, plan,
};
import package::buffers::write::carried;
import package::common::maths::{has, item};
import package::common::records::{Carried, HistoryLink};
import package::constants::{DORMANT, DYNAMIC, FIRST_RECORD, FRESH, NONE, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::history::recorded_slots;

fn flags_of(slot: u32) -> u32 {
    let place = placements[slot].place;
    if place == NONE {
        return 0u;
    }
    return entries[place].flags;
}

// A contact with a body that is awake is solved, and gets a new record. One that is gone or placed has left.
fn is_carried(head: u32, record: u32) -> bool {
    let slots = recorded_slots(head, record);
    let partner = flags_of(slots.y);
    return has(flags_of(slots.x), DORMANT) && partner != 0u && !has(partner, DYNAMIC | FRESH);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let head = item(thread);
    if head >= parameters.heads || plan.halted != 0u || grid.sleeping_levels == 0u {
        return;
    }
    // Bits for the first 32 contacts of the list spare them a second look.
    var count = 0u;
    var chosen = 0u;
    var bit = 1u;
    for (var next = history_heads[head]; next != 0u; next = history_links[next - 1u].next) {
        if is_carried(head, next - 1u) {
            count += 1u + (history_links[next - 1u].key & 1u);
            chosen |= bit;
        }
        bit <<= 1u;
    }
    if count == 0u {
        return;
    }
    var at = atomicAdd(&counters.carried, count);
    bit = 1u;
    for (var next = select(history_heads[head], 0u, at + count > parameters.history_capacity); next != 0u; ) {
        let link = history_links[next - 1u];
        if has(chosen, bit) || (bit == 0u && is_carried(head, next - 1u)) {
            carried[at] = Carried(HistoryLink(link.key, head | FIRST_RECORD), history_loads[next - 1u]);
            if has(link.key, 1u) {
                carried[at + 1u] = Carried(history_links[next], history_loads[next]);
            }
            at += 1u + (link.key & 1u);
        }
        bit <<= 1u;
        next = link.next;
    }
}
