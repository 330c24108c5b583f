// What the kernels that put islands to sleep share.

import package::buffers::atomics::islands;
import package::buffers::read::states;
import package::common::maths::has;
import package::common::sets::unite;
import package::constants::{ASLEEP, BLOCKED, DYNAMIC, HELD, MOVING, RESTLESS, SLEEPING};
import package::effort::pace::ends_step;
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

// Whether it is awake, and its step ends in another collision step. It counts for nothing in this one.
fn is_absent(slot: u32) -> bool {
    return states[slot].status != ASLEEP && !ends_step(states[slot]);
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
    if is_absent(slots.x) || (has(second_flags, DYNAMIC | SLEEPING) && is_absent(slots.y)) {
        return;
    }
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
