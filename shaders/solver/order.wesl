// For each place: sorts the body's links by the slot at their other end, with the distant contacts last. Sums in this
// order are the same in every run. A hub's are left as they are: its sums do not depend on order, and a large
// one is given its parts.

import package::buffers::atomics::counters;
import package::buffers::read::{parameters, plan};
import package::buffers::write::{hub_parts, link_keys, links, ranges};
import package::common::manifolds::feature_of;
import package::common::maths::item;
import package::constants::{DISTANT_KEY, FIRST_PART_SHIFT, HUB_LINKS, NONE, WORKGROUP};
import package::solver::hub_parts::{parts_for, parts_of_hub};

// Orders the links between one pair of bodies: manifolds by their pieces, and joints by their slots.
fn rank_of(link: u32) -> u32 {
    let index = link / 4u;
    return select(feature_of(min(index, parameters.manifold_capacity - 1u)), index, index >= parameters.manifold_capacity);
}

fn give_parts(place: u32, parts: u32) {
    let first = atomicAdd(&counters.parts_given, parts);
    ranges[place].gathering = ranges[place].gathering % (1u << FIRST_PART_SHIFT) + (first << FIRST_PART_SHIFT);
    for (var part = first; part < first + parts; part++) {
        hub_parts[part].place = place;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let place = item(thread);
    if place >= plan.places {
        return;
    }
    ranges[place].tally = 0u;
    let count = ranges[place].count;
    if count > HUB_LINKS {
        if count != NONE && parts_of_hub(ranges[place]) > 0u {
            give_parts(place, parts_for(count));
        }
        return;
    }
    let start = ranges[place].start;
    var near = 0u;
    for (var next = start; next < start + count; next++) {
        let key = link_keys[next];
        near += u32(key < DISTANT_KEY);
        let link = links[next];
        var index = next;
        for (; index > start; index--) {
            let before = link_keys[index - 1u];
            if before < key || (before == key && rank_of(links[index - 1u]) < rank_of(link)) {
                break;
            }
            link_keys[index] = before;
            links[index] = links[index - 1u];
        }
        link_keys[index] = key;
        links[index] = link;
    }
    ranges[place].gathering = near;
}
