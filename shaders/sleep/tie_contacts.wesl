// For each contact, after the bodies have moved: ties its bodies into an island.

import package::buffers::read::proxies;
import package::common::contacts::contact_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{NO_CONTACT, WORKGROUP};
import package::sleep::islands::tie;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    let pair = contact.sorted_indices;
    if !has(contact.traits, NO_CONTACT) {
        tie(vec2(proxies[pair.x].slot, proxies[pair.y].slot), proxies[pair.y].aabb.flags);
    }
}
