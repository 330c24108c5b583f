// For each slot that is edited: applies its edits in order. The host sorts them by slot.

import package::buffers::read::{batch_round, edits, plan, states};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::edits::edited::{edited, put_body};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let first = batch_round.start + item(thread);
    if first >= batch_round.end || plan.halted != 0u {
        return;
    }
    let slot = edits[first].slot;
    if first > batch_round.start && edits[first - 1u].slot == slot {
        return;
    }
    var state = states[slot];
    var last = first;
    for (var index = first; index < batch_round.end && edits[index].slot == slot; index++) {
        state = edited(state, edits[index]);
        last = index;
    }
    put_body(slot, edits[last], state);
}
