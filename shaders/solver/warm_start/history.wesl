// Looks up what a contact carried at the end of the last step.

import package::buffers::read::{history, history_heads, proxies};
import package::common::maths::{has, unpacked};
import package::constants::{FRESH, NONE};
import package::effort::pace::pace;
import package::solver::records::HistoryRecord;
import package::solver::warm_start::history_format::{feature_in, has_second, head_of, next_in, partner_in, slots_of};

// The contact's second, or else its first again.
fn last_record(first: u32) -> HistoryRecord {
    return history[first + u32(has_second(history[first]))];
}

// The index of the pair's record, or `NONE`. A ball contact has the feature 0.
fn find_record(pair: vec2<u32>, feature: u32) -> u32 {
    if has(proxies[pair.x].aabb.flags | proxies[pair.y].aabb.flags, FRESH) {
        return NONE;
    }
    let slots = vec2(proxies[pair.x].slot, proxies[pair.y].slot);
    var next = history_heads[head_of(slots, feature)];
    while next != 0u && (partner_in(history[next - 1u]) != slots.y || feature_in(history[next - 1u], last_record(next - 1u)) != feature) {
        next = next_in(history[next - 1u]);
    }
    return next - 1u;
}

// The two bodies of a record in the list at `head`.
fn recorded_slots(head: u32, record: u32) -> vec2<u32> {
    return slots_of(head, history[record], last_record(record));
}

// As an impulse over one substep.
fn recorded_impulse(record: u32) -> vec3<f32> {
    return unpacked(history[record].load) * pace.substep;
}
