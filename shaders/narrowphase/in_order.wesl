// Puts a pair of bodies in the order of a contact. The first body is dynamic, awake or asleep, and if both are, it is
// the smaller, or else the one in the lower slot. A sensor comes second.

import package::broadphase::half_space::without_tilt;
import package::buffers::read::{bodies, proxies};
import package::common::periods::is_repeating;
import package::constants::{DYNAMIC, IN_ARTICULATION, REPEATING, SENSOR, SLEEPING};
import package::narrowphase::approach::{Approach, approach_in_order};
import package::narrowphase::records::PiecePair;
import package::tuning::NO_POINT;

fn in_order(sorted_indices: vec2<u32>) -> PiecePair {
    let slots = vec2(proxies[sorted_indices.x].slot, proxies[sorted_indices.y].slot);
    let flags = vec2(proxies[sorted_indices.x].aabb.flags, proxies[sorted_indices.y].aabb.flags);
    let may_lead = ((flags & vec2(DYNAMIC | SLEEPING)) | (flags.yx & vec2(SENSOR))) != vec2(0u);
    let sizes = select(vec2(NO_POINT), vec2(bodies[slots.x].size, bodies[slots.y].size), may_lead);
    let swap = sizes.y < sizes.x || (sizes.y == sizes.x && slots.y < slots.x);
    let shared_flags = ((flags.x | flags.y) & IN_ARTICULATION) | select(0u, REPEATING, is_repeating(flags.x) && is_repeating(flags.y));
    return PiecePair(select(sorted_indices, sorted_indices.yx, swap), select(slots, slots.yx, swap), 0u, without_tilt(select(flags.y, flags.x, swap)) | shared_flags);
}

fn approach_of(sorted_indices: vec2<u32>) -> Approach {
    return approach_in_order(in_order(sorted_indices));
}
