// How a workgroup sums a hub's edges.
//
// The sums are of integers, scaled by the largest term, so they are the same in any order and the edges need no
// sorting. The scale is guessed to be the last one, and the sums are taken again only if that was wrong.

import package::buffers::read::{edges, solver_bodies};
import package::common::maths::greatest;
import package::constants::WORKGROUP;
import package::solver::accumulate::impulse_of;
import package::solver::hubs::parts::hub_in;
import package::solver::records::{Adjacency, HubSums};

var<workgroup> largest: array<atomic<u32>, 2>;
// As `HubSums` has them.
var<workgroup> sums: array<atomic<i32>, 12>;

fn add_sum(at: u32, value: vec3<i32>) {
    atomicAdd(&sums[at], value.x);
    atomicAdd(&sums[at + 1u], value.y);
    atomicAdd(&sums[at + 2u], value.z);
}

fn sum_at(at: u32) -> vec3<i32> {
    return vec3(atomicLoad(&sums[at]), atomicLoad(&sums[at + 1u]), atomicLoad(&sums[at + 2u]));
}

fn has_terms(own: HubSums) -> bool {
    return any(bitcast<vec2<u32>>(own.most) != vec2(0u));
}

// Adds one thread's sums to the workgroup's. Most threads of a small hub have none.
fn share_sums(own: HubSums) {
    if has_terms(own) {
        add_sum(0u, own.coarse[0]);
        add_sum(3u, own.coarse[1]);
        add_sum(6u, own.fine[0]);
        add_sum(9u, own.fine[1]);
    }
}

fn share_largest(own: HubSums) {
    if has_terms(own) {
        atomicMax(&largest[0], bitcast<u32>(own.most.x));
        atomicMax(&largest[1], bitcast<u32>(own.most.y));
    }
}

fn shared_largest() -> vec2<f32> {
    return bitcast<vec2<f32>>(vec2(atomicLoad(&largest[0]), atomicLoad(&largest[1])));
}

fn shared_sums() -> HubSums {
    return HubSums(array(sum_at(0u), sum_at(3u)), array(sum_at(6u), sum_at(9u)), shared_largest());
}

// Of the digits. It is as large as the number of terms and `digit_of` allow.
fn base_of(adjacency: Adjacency) -> f32 {
    return f32(1u << min(29u - firstLeadingBit(adjacency.degree), 22u));
}

// The nearest integer, up to 2^22: it is what the sum leaves in the last bits. That costs less than a conversion.
fn digit_of(value: vec3<f32>) -> vec3<i32> {
    const SHIFT = 12582912.0f;
    return bitcast<vec3<i32>>(value + SHIFT) - vec3(0x4b400000);
}

fn guessed_exponents(adjacency: Adjacency) -> vec2<u32> {
    return clamp(hub_in(adjacency.hub).exponents, vec2(34u), vec2(252u));
}

fn units_of(exponents: vec2<u32>, adjacency: Adjacency) -> vec2<f32> {
    return bitcast<vec2<f32>>(exponents << vec2(23u)) / base_of(adjacency);
}

// Of the edges from `first` up to `end`, that one thread of a workgroup takes.
fn own_sums(sorted_index: u32, adjacency: Adjacency, first: u32, end: u32, exponents: vec2<u32>) -> HubSums {
    let size = solver_bodies[sorted_index].velocity.size;
    let per_unit = 1.0 / units_of(exponents, adjacency);
    let base = base_of(adjacency);
    var own: HubSums;
    for (var index = first; index < end; index += WORKGROUP) {
        let term = impulse_of(edges[adjacency.start + index], size);
        own.most = max(own.most, vec2(greatest(abs(term[0])), greatest(abs(term[1]))));
        let linear = term[0] * per_unit.x;
        let angular = term[1] * per_unit.y;
        own.coarse[0] += digit_of(round(linear));
        own.coarse[1] += digit_of(round(angular));
        own.fine[0] += digit_of((linear - round(linear)) * base);
        own.fine[1] += digit_of((angular - round(angular)) * base);
    }
    return own;
}
