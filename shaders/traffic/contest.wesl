// For each body of an offer: counts it if it is not barred, and all of its rivals are.

import package::buffers::read::parameters;
import package::buffers::write::{cells, rivals};
import package::common::maths::item;
import package::constants::WORKGROUP;
import package::dialects::portable::Thread;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.items {
        return;
    }
    var has_room = rivals[index] == 0u;
    for (var at = rivals[parameters.items + index]; at < rivals[parameters.items + index + 1u]; at++) {
        has_room &= rivals[rivals[at]] != 0u;
    }
    cells[parameters.slots + index] = u32(has_room);
}
