// Looks up what a contact carried at the end of the last step.

import package::buffers::read::{entries, history_heads, history_links, history_loads, parameters};
import package::common::maths::{has, unpacked};
import package::constants::{FRESH, NONE};
import package::solver::history_key::{head_of, slots_of};

// The index of the pair's record, or `NONE`. A ball contact has the feature 0.
fn find_record(pair: vec2<u32>, feature: u32) -> u32 {
    if has(entries[pair.x].flags | entries[pair.y].flags, FRESH) {
        return NONE;
    }
    let slots = vec2(entries[pair.x].slot, entries[pair.y].slot);
    var next = history_heads[head_of(slots, feature)];
    while next != 0u {
        let key = history_links[next - 1u].key;
        if key / 2u == slots.y && feature == (key & 1u) * history_links[next - 1u + (key & 1u)].next {
            break;
        }
        next = history_links[next - 1u].next;
    }
    return next - 1u;
}

// The two bodies of a record in the list at `head`.
fn recorded_slots(head: u32, record: u32) -> vec2<u32> {
    let key = history_links[record].key;
    return slots_of(head, key, history_links[record + (key & 1u)].next);
}

// As an impulse over one substep.
fn recorded_impulse(record: u32) -> vec3<f32> {
    return unpacked(history_loads[record]) * parameters.substep;
}
