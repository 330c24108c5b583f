// For each manifold on a mesh that has a map: adds a substep's impulses to its triangle's sums. With `IMPACT` it takes those
// that fire, and adds half, as it runs both before and after they act. With `SLEEPERS` it takes a step's carried contacts.
//
// A sum is an integer of four words, as in `src/model/wall_map.rs`.

import package::buffers::atomics::wall_sums;
import package::buffers::read::{
    bodies, carried, entries, geometry, impact_rounds, iteration, link_keys, parameters, plan,
};
import package::common::manifolds::{feature_of, manifold_at, manifold_index, manifold_places};
import package::common::maths::{across, has, item, magnitude, nodes_of, unpacked};
import package::common::wrenches::impulse_at;
import package::constants::{FIRST_RECORD, HEADER, MESH, NONE, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::impact::{fired_at, impact_velocity};
import package::solver::response::{conveying_of, present_rates, rates_of};
import package::solver::swept::swept_velocity;
import package::tuning::WALL_UNIT_BITS;

fn add_to(sum: u32, value: f32) {
    let bits = bitcast<u32>(value);
    // The place of the value's last bit. Negative values, and those that are no numbers, are too far up.
    let place = i32(bits >> 23u) - 150 + i32(WALL_UNIT_BITS);
    if place <= -24 || place > 96 {
        return;
    }
    let digits = ((bits & 0x7fffffu) | 0x800000u) >> u32(max(-place, 0));
    let shift = u32(max(place, 0));
    var words = vec2(digits << (shift % 32u), (digits >> 1u) >> (31u - shift % 32u));
    for (var word = shift / 32u; word < 4u && any(words != vec2(0u)); word++) {
        let before = atomicAdd(&wall_sums[sum][word], words.x);
        words = vec2(words.y + u32(before + words.x < before), 0u);
    }
}

// `push` is along the contact's normal, and `rub` across it.
fn add_load(slot: u32, feature: u32, push: f32, rub: f32, speed: f32) {
    let data = bodies[slot].geometry;
    let leaf = geometry[data + HEADER + 2u * nodes_of(feature).y + 1u].w;
    let sums = 3u * (bodies[slot].wall_map - 1u + (leaf - HEADER - 2u * geometry[data].w) / 3u);
    add_to(sums, push);
    add_to(sums + 1u, rub);
    add_to(sums + 2u, push * speed);
}

fn add_contact(index: u32) {
    let wall = entries[manifold_places(index).y];
    if !has(wall.flags, MESH) || bodies[wall.slot].wall_map == 0u {
        return;
    }
    let manifold = manifold_at(index);
    @if(IMPACT) let impulse = 0.5 * impulse_at(index);
    @else let impulse = impulse_at(index);
    @if(IMPACT) let rates = rates_of(manifold, impact_velocity(manifold.first), impact_velocity(manifold.second));
    @else let rates = present_rates(manifold, swept_velocity(manifold.first), swept_velocity(manifold.second));
    let speed = length(rates.friction.xy + conveying_of(index, manifold.traits).xy);
    add_load(wall.slot, feature_of(index), dot(impulse, manifold.normal), magnitude(across(impulse, manifold.normal)), speed);
}

fn add_sleeper(record: u32) {
    let link = carried[record].link;
    if !has(link.next, FIRST_RECORD) || !has(link.key, 1u) || bodies[link.key / 2u].wall_map == 0u {
        return;
    }
    let normal = normalize(unpack4x8snorm(carried[record + 1u].link.key).xyz);
    let impulse = unpacked(carried[record].load) * parameters.time_step;
    add_load(link.key / 2u, carried[record + 1u].link.next, dot(impulse, normal), magnitude(across(impulse, normal)), 0.0);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    @if(SLEEPERS) if item(thread) < plan.carried.w {
        add_sleeper(item(thread));
    }
    @if(IMPACT) if item(thread) < impact_rounds[iteration.index].fired[1].w {
        add_contact(link_keys[fired_at(1u, item(thread))]);
    }
    @if(!SLEEPERS && !IMPACT) if manifold_index(item(thread)) != NONE {
        add_contact(manifold_index(item(thread)));
    }
}
