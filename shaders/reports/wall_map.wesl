// For each manifold on a mesh that has a map: adds a substep's impulses to the sums of its triangle's node. With
// `IMPACT` it takes those that fire, and adds half, as it runs both before and after they act. With `SLEEPERS` it takes a step's carried contacts.
//
// A sum is an integer of four words, as in `src/model/wall_map.rs`.

import package::buffers::atomics::wall_sums;
import package::buffers::read::{
    adjacencies, bodies, carried, impacts, iteration, parameters, plan, proxies, solver_bodies,
};
import package::common::feature::nodes_of;
import package::common::manifolds::{feature_of, manifold_at, manifold_bodies, manifold_index};
import package::common::maths::{across, has, magnitude, unpacked};
import package::common::threads::{Thread, item};
import package::common::wrenches::{impulse_at, surface_velocity_of};
import package::constants::{MESH, NONE, WORKGROUP};
import package::effort::pace::take_substep;
import package::solver::contacts::effective_mass::{present_rates, rates_of};
import package::solver::impacts::round::{fired_at, impact_velocity};
import package::solver::warm_start::history_format::{feature_in, has_second, is_carried_first, normal_in, partner_in};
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
    let sums = 3u * (bodies[slot].wall_map - 1u + nodes_of(feature).y);
    add_to(sums, push);
    add_to(sums + 1u, rub);
    add_to(sums + 2u, push * speed);
}

fn add_contact(index: u32) {
    let wall = proxies[manifold_bodies(index).y];
    if !has(wall.aabb.flags, MESH) || bodies[wall.slot].wall_map == 0u || !take_substep(adjacencies[manifold_bodies(index).x].effort) {
        return;
    }
    let manifold = manifold_at(index);
    @if(IMPACT) let impulse = 0.5 * impulse_at(index);
    @else let impulse = impulse_at(index);
    @if(IMPACT) let rates = rates_of(manifold, impact_velocity(manifold.first), impact_velocity(manifold.second));
    @else let rates = present_rates(manifold, solver_bodies[manifold.first].velocity, solver_bodies[manifold.second].velocity);
    let speed = length(rates.friction.xy + surface_velocity_of(index, manifold.traits).xy);
    add_load(wall.slot, feature_of(index), dot(impulse, manifold.normal), magnitude(across(impulse, manifold.normal)), speed);
}

fn add_sleeper(record: u32) {
    let first = carried.records[record];
    if !is_carried_first(first) || !has_second(first) || bodies[partner_in(first)].wall_map == 0u {
        return;
    }
    let second = carried.records[record + 1u];
    let normal = normal_in(second);
    let impulse = unpacked(first.load) * parameters.time_step;
    add_load(partner_in(first), feature_in(first, second), dot(impulse, normal), magnitude(across(impulse, normal)), 0.0);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    @if(SLEEPERS) if item(thread) < plan.carried.count {
        add_sleeper(item(thread));
    }
    @if(IMPACT) if item(thread) < impacts.rounds[iteration.index].fired[1].count {
        add_contact(impacts.fired[fired_at(1u, item(thread))]);
    }
    @if(!SLEEPERS && !IMPACT) if manifold_index(item(thread)) != NONE {
        add_contact(manifold_index(item(thread)));
    }
}
