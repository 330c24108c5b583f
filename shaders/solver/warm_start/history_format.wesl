// How the history is packed. `src/gpu/solver/history.rs` has the same rules.
//
// A contact's first record has its second body, whether another record follows, and the next in its list. That other
// has the torque, and for a manifold the normal and the feature. The lists of one body's contacts are spread over a
// block of heads, so that none is long however many it has. The first body is not stored, as it follows from the head
// and the rest.

import package::buffers::read::parameters;
import package::common::maths::{has, packed};
import package::constants::{FIRST_RECORD, GOLDEN, HEAD_BITS};
import package::solver::records::HistoryRecord;

// The records that a ball contact may take. A manifold takes two.
fn ball_records() -> u32 {
    return 1u + parameters.has_rolling;
}

fn scramble(second: u32, feature: u32) -> u32 {
    return ((second ^ (feature * GOLDEN)) * GOLDEN) >> (32u - HEAD_BITS);
}

fn head_of(slots: vec2<u32>, feature: u32) -> u32 {
    return (2u * slots.x) ^ scramble(slots.y, feature);
}

// `next` is one more than the index of a record; zero ends the list.
fn first_record(partner: u32, has_second: bool, next: u32, force: vec3<f32>) -> HistoryRecord {
    return HistoryRecord(array(2u * partner + u32(has_second), next), packed(force));
}

// A ball contact's has no normal.
fn second_record(normal: vec3<f32>, feature: u32, torque: vec3<f32>) -> HistoryRecord {
    return HistoryRecord(array(pack4x8snorm(vec4(normal, 0.0)), feature), packed(torque));
}

fn partner_in(first: HistoryRecord) -> u32 {
    return first.words[0] / 2u;
}

fn has_second(first: HistoryRecord) -> bool {
    return has(first.words[0], 1u);
}

fn next_in(first: HistoryRecord) -> u32 {
    return first.words[1];
}

fn with_next(first: HistoryRecord, next: u32) -> HistoryRecord {
    return HistoryRecord(array(first.words[0], next), first.load);
}

// In these three, `last` is the contact's second record, or else its first again.
fn feature_in(first: HistoryRecord, last: HistoryRecord) -> u32 {
    return select(0u, last.words[1], has_second(first));
}

fn has_normal(first: HistoryRecord, last: HistoryRecord) -> bool {
    return has_second(first) && last.words[0] != 0u;
}

fn slots_of(head: u32, first: HistoryRecord, last: HistoryRecord) -> vec2<u32> {
    return vec2((head ^ scramble(partner_in(first), feature_in(first, last))) / 2u, partner_in(first));
}

fn normal_in(second: HistoryRecord) -> vec3<f32> {
    return normalize(unpack4x8snorm(second.words[0]).xyz);
}

// A sleeper's first record is in no list while it is carried, and has its head instead.
fn as_carried(first: HistoryRecord, head: u32) -> HistoryRecord {
    return with_next(first, head | FIRST_RECORD);
}

fn is_carried_first(record: HistoryRecord) -> bool {
    return has(record.words[1], FIRST_RECORD);
}

fn carried_head(first: HistoryRecord) -> u32 {
    return first.words[1] & ~FIRST_RECORD;
}
