// For each head of the history: copies aside the records of the bodies that stay asleep, so that they wake with the
// loads that they had. Those that are kept from the last step are there already.

import package::buffers::atomics::counters;
import package::buffers::read::{grid, history, history_heads, parameters, plan, roles};
import package::buffers::write::carried;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::sleep::roles::{AS_FIRST, AS_SECOND};
import package::solver::warm_start::history::recorded_slots;
import package::solver::warm_start::history_format::{as_carried, has_second, next_in};

fn is_carried(head: u32, record: u32) -> bool {
    let slots = recorded_slots(head, record);
    return has(roles[slots.x], AS_FIRST) && has(roles[slots.y], AS_SECOND);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let head = item(thread);
    if head >= parameters.heads || plan.halted != 0u || grid.sleeping_levels == 0u {
        return;
    }
    let kept = carried.kept;
    if head == 0u {
        atomicStore(&counters.kept, kept);
    }
    // Bits for the first 32 contacts of the list spare them a second look.
    var count = 0u;
    var chosen = 0u;
    var bit = 1u;
    for (var next = history_heads[head]; next > kept; next = next_in(history[next - 1u])) {
        if is_carried(head, next - 1u) {
            count += 1u + u32(has_second(history[next - 1u]));
            chosen |= bit;
        }
        bit <<= 1u;
    }
    if count == 0u {
        return;
    }
    var at = kept + atomicAdd(&counters.carried, count);
    bit = 1u;
    for (var next = select(history_heads[head], 0u, at + count > parameters.history_capacity); next > kept; ) {
        let first = history[next - 1u];
        if has(chosen, bit) || (bit == 0u && is_carried(head, next - 1u)) {
            carried.records[at] = as_carried(first, head);
            if has_second(first) {
                carried.records[at + 1u] = history[next];
            }
            at += 1u + u32(has_second(first));
        }
        bit <<= 1u;
        next = next_in(first);
    }
}
