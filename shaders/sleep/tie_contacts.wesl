// For each contact, after the bodies have moved: ties its bodies into an island.

import package::buffers::read::proxies;
import package::common::contacts::contact_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{BLOCKED, CONVEYOR, NO_CONTACT, WORKGROUP};
import package::sleep::islands::{flag_slot, tie};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    let pair = contact.sorted_indices;
    if !has(contact.traits, NO_CONTACT) {
        tie(vec2(proxies[pair.x].slot, proxies[pair.y].slot), proxies[pair.y].aabb.flags);
        // A belt that runs, however slowly, is not to be stopped.
        if has(proxies[pair.x].aabb.flags | proxies[pair.y].aabb.flags, CONVEYOR) {
            flag_slot(proxies[pair.x].slot, BLOCKED);
        }
    }
}
