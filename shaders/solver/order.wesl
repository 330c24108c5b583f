// For each place: sorts the body's links by the slot at their other end, with the distant contacts last. Sums in this
// order are the same in every run. A hub's are left as they are: its sums do not depend on order, and a large
// one is given its parts.

import package::buffers::atomics::{counters, longest_gathers};
import package::buffers::read::{parameters, plan};
import package::buffers::write::{hub_parts, link_keys, links, ranges};
import package::common::manifolds::feature_of;
import package::common::maths::item;
import package::constants::{DISTANT_KEY, FIRST_PART_SHIFT, GATHER_RUN, HUB_LINKS, NONE, WORKGROUP};
import package::solver::hub_parts::{parts_for, parts_of_hub};

// Orders the links between one pair of bodies: manifolds by their pieces, and joints by their slots.
fn rank_of(link: u32) -> u32 {
    let index = link / 4u;
    return select(feature_of(min(index, parameters.manifold_capacity - 1u)), index, index >= parameters.manifold_capacity);
}

// Gives the number that are not distant.
fn sort_many(start: u32, count: u32) -> u32 {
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
    return near;
}

// Four links and their keys. Past the last link it comes again, with a key of `NONE`.
struct Four {
    keys: vec4<u32>,
    links: vec4<u32>,
}

fn four_from(start: u32, count: u32, first: u32) -> Four {
    let wanted = first + vec4(0u, 1u, 2u, 3u);
    let at = start + min(wanted, vec4(count - 1u));
    let keys = vec4(link_keys[at.x], link_keys[at.y], link_keys[at.z], link_keys[at.w]);
    return Four(select(vec4(NONE), keys, wanted < vec4(count)), vec4(links[at.x], links[at.y], links[at.z], links[at.w]));
}

fn keys_below(own: array<Four, 3>, key: u32) -> u32 {
    return dot(vec4<u32>(own[0].keys < vec4(key)) + vec4<u32>(own[1].keys < vec4(key)) + vec4<u32>(own[2].keys < vec4(key)), vec4(1u));
}

fn ranks_of(own: array<Four, 3>, keys: vec4<u32>) -> vec4<u32> {
    return vec4(keys_below(own, keys.x), keys_below(own, keys.y), keys_below(own, keys.z), keys_below(own, keys.w));
}

fn put_four(start: u32, count: u32, ranks: vec4<u32>, found: vec4<u32>) {
    for (var part = 0u; part < 4u; part++) {
        if ranks[part] < count {
            links[start + ranks[part]] = found[part];
        }
    }
}

// Sorts up to twelve in registers. False, with nothing changed, if there are more or two have one key.
fn sort_few(start: u32, count: u32, near: ptr<function, u32>) -> bool {
    let own = array(four_from(start, count, 0u), four_from(start, count, 4u), four_from(start, count, 8u));
    let ranks = array(ranks_of(own, own[0].keys), ranks_of(own, own[1].keys), ranks_of(own, own[2].keys));
    // Each that is past the last has `count` as its rank.
    if count > 12u || dot(ranks[0] + ranks[1] + ranks[2], vec4(1u)) != count * (count - 1u) / 2u + (12u - count) * count {
        return false;
    }
    put_four(start, count, ranks[0], own[0].links);
    put_four(start, count, ranks[1], own[1].links);
    put_four(start, count, ranks[2], own[2].links);
    *near = keys_below(own, DISTANT_KEY);
    return true;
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
    if count > 0u && !sort_few(start, count, &near) {
        near = sort_many(start, count);
    }
    ranges[place].gathering = near;
    atomicMax(&longest_gathers[place / GATHER_RUN], near);
}
