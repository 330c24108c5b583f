// For each sorted body: lists the pairs whose AABBs overlap, in one list for each kernel of the narrow phase.
// The order of the lists differs from run to run. No result depends on it.
// With `ACROSS` it takes those that meet only across periodic sides.

import package::broadphase::records::Proxy;
import package::buffers::atomics::counters;
import package::buffers::read::{cells, grid, parameters, plan, proxies};
import package::buffers::write::{ball_pairs, general_pairs, pairs};
import package::common::ends::packed_ends;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{
    DYNAMIC, GENERAL, MAKES_BALL_CONTACTS, MESH, NONE, NO_CONTACT, PLANE, SENSOR, SPHERE, STATIC, WHIRLING, WORKGROUP,
};
import package::joints::are_joined::are_joined;
@if(ACROSS) import package::broadphase::across::{begin_search, end_search, has_candidate, next_level, search, take_candidate};
@if(!ACROSS) import package::broadphase::search::{begin_search, end_search, has_candidate, next_level, search, take_candidate};

const BATCH = 16u;

// A body's pairs wait here, so that they cost one atomic addition and lie together: a sorted index, times 4, plus the
// list.
var<private> waiting: array<u32, BATCH>;
var<private> waiting_count: u32;
var<private> list_counts: vec3<u32>;

// Counting goes on past a list's end, so that the host learns the size needed. False when no size would do.
fn flush(sorted_index: u32) -> bool {
    var next = vec3(0u);
    if list_counts.x > 0u {
        next.x = atomicAdd(&counters.balls, list_counts.x);
    }
    if list_counts.y > 0u {
        next.y = atomicAdd(&counters.box_pairs, list_counts.y);
    }
    if list_counts.z > 0u {
        next.z = atomicAdd(&counters.mixed_pairs, list_counts.z);
    }
    for (var index = 0u; index < waiting_count; index++) {
        let word = waiting[index];
        let list = vec3<u32>(vec3(word % 4u) == vec3(0u, 1u, 2u));
        let at = dot(next, list);
        if list.x == 1u {
            if at < parameters.ball_capacity {
                ball_pairs[at] = vec4(packed_ends(vec2(sorted_index, word / 4u), NO_CONTACT), 0u, 0u);
            }
        } else if at < parameters.pair_capacity {
            pairs[select(at, parameters.pair_capacity - 1u - at, list.z == 1u)] = vec2(sorted_index, word / 4u);
        }
        next += list;
    }
    waiting_count = 0u;
    list_counts = vec3(0u);
    return all(next <= vec3(parameters.pair_limit));
}

// False when no list could be long enough.
fn add_pair(sorted_index: u32, own: Proxy, other_index: u32) -> bool {
    let slot = search.slot;
    let flags = search.flags;
    let either = own.aabb.flags | flags;
    let is_own_dynamic = has(own.aabb.flags, DYNAMIC);
    if has(either, SENSOR) {
        // A sensor notices what can move, but for planes and meshes.
        let visitor = select(own.aabb.flags, flags, has(own.aabb.flags, SENSOR));
        if has(visitor, SENSOR | STATIC | PLANE | MESH) {
            return true;
        }
    } else if !has(either, DYNAMIC) || are_joined(select(slot, own.slot, is_own_dynamic), select(own.slot, slot, is_own_dynamic)) {
        return true;
    }
    if has(either, GENERAL | SENSOR | WHIRLING) {
        if has(either, WHIRLING) {
            atomicStore(&counters.whirling, 1u);
        }
        let at = atomicAdd(&counters.general_pairs, 1u);
        if at < parameters.general_capacity {
            general_pairs[at] = vec2(sorted_index, other_index);
        }
        return at <= parameters.pair_limit;
    }
    let list = select(select(1u, 2u, has(either, SPHERE)), 0u, has(own.aabb.flags & flags, MAKES_BALL_CONTACTS));
    waiting[waiting_count] = 4u * other_index + list;
    waiting_count++;
    list_counts += vec3<u32>(vec3(list) == vec3(0u, 1u, 2u));
    return waiting_count < BATCH || flush(sorted_index);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if plan.halted != 0u || sorted_index >= cells[parameters.buckets] {
        return;
    }
    let own = proxies[sorted_index];
    begin_search(sorted_index, own, select(grid.moving_levels, grid.levels, has(own.aabb.flags, DYNAMIC | SENSOR)));
    while next_level() {
        while has_candidate() {
            let other = take_candidate();
            if other != NONE && !add_pair(sorted_index, own, other) {
                return;
            }
        }
    }
    end_search();
    flush(sorted_index);
}
