// Looks up what a contact carried at the end of the last step.

import package::buffers::read::{entries, history_heads, history_links, history_loads, parameters};
import package::common::maths::{has, unpacked};
import package::constants::{FLATTENED, FRESH, NONE};

// The index of the pair's record, or `NONE`. A ball contact has the feature `NONE`.
fn find_record(pair: vec2<u32>, feature: u32) -> u32 {
    if has(entries[pair.x].bounds.flags | entries[pair.y].bounds.flags, FRESH) {
        return NONE;
    }
    let partner = entries[pair.y].slot;
    var next = history_heads[entries[pair.x].slot];
    while next != 0u {
        let key = history_links[next - 1u].key;
        if key / 2u == partner && (feature == NONE || (has(key, 1u) && history_links[next].next == (feature & ~FLATTENED))) {
            break;
        }
        next = history_links[next - 1u].next;
    }
    return next - 1u;
}

// As an impulse over one substep.
fn recorded_impulse(record: u32) -> vec3<f32> {
    return unpacked(history_loads[record]) * parameters.substep;
}
