// For each body of a spawn: its slot, if it has room and its turn has come. The first takes the lowest free slot, and so
// on, as on the host.

import package::buffers::read::{parameters, ranks, rivals};
import package::buffers::write::edits;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::emitters::ranks::{QUOTA_BEFORE, QUOTA_ENTERING, QUOTA_START, quota_of_body, with_room_before};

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
    let quota = quota_of_body(index);
    let rank = with_room_before(index) - with_room_before(rivals[quota + QUOTA_START]);
    edits[index].slot = NONE;
    if with_room_before(index + 1u) > with_room_before(index) && rank < rivals[quota + QUOTA_ENTERING] {
        edits[index].slot = free_slot(rivals[quota + QUOTA_BEFORE] + rank);
    }
}
