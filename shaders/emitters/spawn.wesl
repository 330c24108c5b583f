// For each body of a spawn: inserts it if it has room and its turn has come. The first takes the lowest free slot, and
// so on, as on the host.

import package::buffers::read::{bodies, edits, parameters, ranks, states};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::edits::edited::{edited, put_body};
import package::emitters::ranks::{entering_entry, rank_of_body, with_room_before};

fn free_slot(rank: u32) -> u32 {
    var range = vec2(0u, parameters.slots);
    while range.y - range.x > 1u {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2(range.x, middle), vec2(middle, range.y), ranks[middle] <= rank);
    }
    return range.x;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.items {
        return;
    }
    let rank = with_room_before(rank_of_body(index));
    if with_room_before(rank_of_body(index + 1u)) > rank && rank < ranks[entering_entry()] {
        let slot = free_slot(rank);
        var edit = edits[index];
        edit.body.generation = bodies[slot].generation;
        put_body(slot, edit, edited(states[slot], edit));
    }
}
