// Enters a contact or a joint in a body's links, if it can move the body.

import package::buffers::atomics::ranges;
import package::buffers::read::entries;
import package::buffers::write::{link_keys, links};
import package::common::maths::has;
import package::constants::{DISTANT_KEY, DYNAMIC};

fn enter(place: u32, link: u32, other: u32, is_distant: bool) {
    if has(entries[place].bounds.flags, DYNAMIC) {
        let index = ranges[place].start + atomicAdd(&ranges[place].filled, 1u);
        links[index] = link;
        link_keys[index] = entries[other].slot + select(0u, DISTANT_KEY, is_distant);
    }
}
