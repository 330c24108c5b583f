// Sets of slots, joined without locks. A set's root is its lowest slot, in whatever order it was joined.

import package::buffers::atomics::islands;
import package::buffers::read::states;
import package::common::maths::has;
import package::constants::{ASLEEP, BLOCKED, DYNAMIC, HELD, MOVING, RESTLESS, SLEEPING};
import package::tuning::{PILE_BODIES, REST_TIME};

fn is_ready(slot: u32) -> bool {
    return states[slot].rest_time >= REST_TIME;
}

// True too for all that is not dynamic.
fn is_moving(slot: u32) -> bool {
    return states[slot].activity == MOVING;
}

// The slot that stands for a body: sleepers have no contacts with each other, and stay in the set that they were in.
fn representative_of(slot: u32) -> u32 {
    return select(slot, states[slot].island - 1u, states[slot].status == ASLEEP);
}

fn root_of(slot: u32) -> u32 {
    var at = slot;
    for (var up = atomicLoad(&islands[at].up); up != 0u; up = atomicLoad(&islands[at].up)) {
        let further = atomicLoad(&islands[at - up].up);
        if further != 0u {
            atomicMax(&islands[at].up, up + further);
        }
        at -= up + further;
    }
    return at;
}

fn unite(slots: vec2<u32>) {
    var pair = slots;
    loop {
        pair = vec2(root_of(pair.x), root_of(pair.y));
        let low = min(pair.x, pair.y);
        let high = max(pair.x, pair.y);
        if low == high {
            break;
        }
        // If another thread gave `high` a parent first, that parent is joined instead.
        let earlier = atomicMax(&islands[high].up, high - low);
        pair = vec2(low, select(high - earlier, low, earlier == 0u));
    }
}

// An island's bodies are counted above its flags, and counting stops soon after it is a pile.
const MEMBER = 2u * HELD;

fn is_pile(flags: u32) -> bool {
    return flags >= PILE_BODIES * MEMBER;
}

fn count_member(root: u32) {
    atomicAdd(&islands[root].flags, MEMBER);
}

fn flag_slot(slot: u32, flag: u32) {
    atomicOr(&islands[slot].flags, flag);
}

// A contact or a joint between a dynamic body and one with these flags. One that moves keeps all that it touches awake,
// and so needs no island.
fn tie(slots: vec2<u32>, second_flags: u32) {
    if !has(second_flags, DYNAMIC | SLEEPING) {
        if has(second_flags, RESTLESS) {
            flag_slot(slots.x, BLOCKED);
        }
        return;
    }
    let moves = vec2(is_moving(slots.x), is_moving(slots.y));
    if !any(moves) {
        unite(vec2(representative_of(slots.x), representative_of(slots.y)));
        if is_ready(slots.x) != is_ready(slots.y) {
            flag_slot(select(slots.y, slots.x, is_ready(slots.x)), HELD);
        }
    } else if !all(moves) {
        flag_slot(select(slots.x, slots.y, moves.x), BLOCKED);
    }
}
