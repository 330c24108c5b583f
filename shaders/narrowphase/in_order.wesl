// Puts a pair of places in the order of a contact. The first body is dynamic, awake or asleep, and if both are, it is
// the smaller, or else the one in the lower slot. A sensor comes second.

import package::broadphase::half_space::without_tilt;
import package::buffers::read::{bodies, entries};
import package::common::periods::is_repeating;
import package::constants::{DORMANT, DYNAMIC, IN_MECHANISM, REPEATING, SENSOR};
import package::narrowphase::approach::{Approach, approach_in_order};
import package::narrowphase::records::PiecePair;
import package::tuning::NO_POINT;

fn in_order(places: vec2<u32>) -> PiecePair {
    let slots = vec2(entries[places.x].slot, entries[places.y].slot);
    let flags = vec2(entries[places.x].bounds.flags, entries[places.y].bounds.flags);
    let may_lead = ((flags & vec2(DYNAMIC | DORMANT)) | (flags.yx & vec2(SENSOR))) != vec2(0u);
    let sizes = select(vec2(NO_POINT), vec2(bodies[slots.x].size, bodies[slots.y].size), may_lead);
    let swap = sizes.y < sizes.x || (sizes.y == sizes.x && slots.y < slots.x);
    let shared_flags = ((flags.x | flags.y) & IN_MECHANISM) | select(0u, REPEATING, is_repeating(flags.x) && is_repeating(flags.y));
    return PiecePair(select(places, places.yx, swap), select(slots, slots.yx, swap), 0u, without_tilt(select(flags.y, flags.x, swap)) | shared_flags);
}

fn approach_of(places: vec2<u32>) -> Approach {
    return approach_in_order(in_order(places));
}
