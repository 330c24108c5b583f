// Which list of the history a contact is in. `src/gpu/persist.rs` has the same rule.
//
// The lists of one body's contacts are spread over a block of heads, so that none is long however many it has. The first
// body is not stored, as it follows from the head and the rest.

import package::constants::{GOLDEN, HEAD_BITS};

fn scramble(second: u32, feature: u32) -> u32 {
    return ((second ^ (feature * GOLDEN)) * GOLDEN) >> (32u - HEAD_BITS);
}

fn head_of(slots: vec2<u32>, feature: u32) -> u32 {
    return (2u * slots.x) ^ scramble(slots.y, feature);
}

// `key` is that of a contact's first record, and `following` is the `next` of the record after it.
fn slots_of(head: u32, key: u32, following: u32) -> vec2<u32> {
    return vec2((head ^ scramble(key / 2u, (key & 1u) * following)) / 2u, key / 2u);
}
