// For each contact, after the bodies have moved: ties its bodies into an island.

import package::buffers::read::entries;
import package::common::contacts::contact_at;
import package::common::maths::item;
import package::constants::{NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::sleep::islands::tie;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let pair = contact_at(item(thread)).places;
    if pair.x < NO_CONTACT {
        tie(vec2(entries[pair.x].slot, entries[pair.y].slot), entries[pair.y].flags);
    }
}
