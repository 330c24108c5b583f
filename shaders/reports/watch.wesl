// What the two kernels that start contacts' reports share.

import package::buffers::read::{bodies, entries, states};
import package::common::maths::{has, position_of};
import package::constants::{HITS, REPORTED, REPORT_CONTACT, REPORT_HIT, REPORT_NEAR};
import package::reports::append::append;
import package::tuning::SKIN;

fn is_watched(pair: vec2<u32>) -> bool {
    return has(entries[pair.x].bounds.flags | entries[pair.y].bounds.flags, REPORTED);
}

fn watch(pair: vec2<u32>, link: u32, arm: vec3<f32>, normal: vec3<f32>, gap: f32) {
    let slots = vec2(entries[pair.x].slot, entries[pair.y].slot);
    let near = select(0u, REPORT_NEAR, gap < 0.5 * SKIN * bodies[slots.x].size);
    append(slots, REPORT_CONTACT | near, position_of(states[slots.x]) + arm, normal, vec3(0.0), vec3(0.0), link);
    if has(bodies[slots.x].flags | bodies[slots.y].flags, HITS) {
        append(slots, REPORT_HIT, vec3(0.0), normal, vec3(0.0), vec3(0.0), link);
    }
}
