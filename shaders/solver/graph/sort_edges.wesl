// Sorts one body's edges by their keys.

import package::buffers::read::parameters;
import package::buffers::write::{edge_keys, edges};
import package::common::manifolds::feature_of;
import package::constants::{INACTIVE_KEY, NONE};
import package::solver::graph::edges::{contact_of, is_joint};

// Orders the edges between one pair of bodies: manifolds by their pieces, and joints by their slots.
fn rank_of(edge: u32) -> u32 {
    let index = contact_of(edge);
    return select(feature_of(min(index, parameters.manifold_capacity - 1u)), index, is_joint(edge));
}

// By insertion.
fn sort_many(start: u32, count: u32) -> u32 {
    var near = 0u;
    for (var next = start; next < start + count; next++) {
        let key = edge_keys[next];
        near += u32(key < INACTIVE_KEY);
        let edge = edges[next];
        var index = next;
        for (; index > start; index--) {
            let before = edge_keys[index - 1u];
            if before < key || (before == key && rank_of(edges[index - 1u]) < rank_of(edge)) {
                break;
            }
            edge_keys[index] = before;
            edges[index] = edges[index - 1u];
        }
        edge_keys[index] = key;
        edges[index] = edge;
    }
    return near;
}

// Four edges and their keys. Past the last edge it comes again, with a key of `NONE`.
struct Four {
    keys: vec4<u32>,
    edges: vec4<u32>,
}

fn four_from(start: u32, count: u32, first: u32) -> Four {
    let wanted = first + vec4(0u, 1u, 2u, 3u);
    let at = start + min(wanted, vec4(count - 1u));
    let keys = vec4(edge_keys[at.x], edge_keys[at.y], edge_keys[at.z], edge_keys[at.w]);
    return Four(select(vec4(NONE), keys, wanted < vec4(count)), vec4(edges[at.x], edges[at.y], edges[at.z], edges[at.w]));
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
            edges[start + ranks[part]] = found[part];
        }
    }
}

// Sorts up to twelve in registers. False, with nothing changed, if two have one key.
fn sort_few(start: u32, count: u32, near: ptr<function, u32>) -> bool {
    let own = array(four_from(start, count, 0u), four_from(start, count, 4u), four_from(start, count, 8u));
    let ranks = array(ranks_of(own, own[0].keys), ranks_of(own, own[1].keys), ranks_of(own, own[2].keys));
    // Each that is past the last has `count` as its rank.
    if dot(ranks[0] + ranks[1] + ranks[2], vec4(1u)) != count * (count - 1u) / 2u + (12u - count) * count {
        return false;
    }
    put_four(start, count, ranks[0], own[0].edges);
    put_four(start, count, ranks[1], own[1].edges);
    put_four(start, count, ranks[2], own[2].edges);
    *near = keys_below(own, INACTIVE_KEY);
    return true;
}

// Gives the number that are active.
fn sort_edges(start: u32, count: u32) -> u32 {
    var near = 0u;
    if count > 12u || (count > 0u && !sort_few(start, count, &near)) {
        near = sort_many(start, count);
    }
    return near;
}
