// For each body of a spawn: counts it if it is not barred, and all of its rivals are.

import package::buffers::read::{parameters, rivals};
import package::buffers::write::ranks;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::emitters::ranks::{rank_of_body, rivals_of};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.items {
        return;
    }
    var has_room = rivals[index] == 0u;
    for (var at = rivals_of(index).x; at < rivals_of(index).y; at++) {
        has_room &= rivals[rivals[at]] != 0u;
    }
    ranks[rank_of_body(index)] = u32(has_room);
}
