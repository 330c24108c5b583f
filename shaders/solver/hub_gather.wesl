// For each hub, a body with more links than one thread should sum: a workgroup sums them.
//
// The sums are of integers, scaled by the largest term, so they are the same in any order and the links need no sorting.
// The scale is guessed to be the last one, and the sums are taken again only if that was wrong.

import package::bracing::list::list_if_squeezed;
import package::buffers::read::{links, plan, solver_bodies};
import package::buffers::write::ranges;
import package::common::maths::greatest;
import package::constants::{HUB_SQUEEZED, ROW_WORKGROUPS, WORKGROUP};
import package::solver::accumulate::{TALLIED, apply, impulse_of};

var<workgroup> largest: array<atomic<u32>, 2>;
// Coarse linear, coarse angular, fine linear, fine angular.
var<workgroup> sums: array<atomic<i32>, 12>;

fn add(at: u32, value: vec3<i32>) {
    atomicAdd(&sums[at], value.x);
    atomicAdd(&sums[at + 1u], value.y);
    atomicAdd(&sums[at + 2u], value.z);
}

fn sum_at(at: u32) -> vec3<f32> {
    return vec3<f32>(vec3(atomicLoad(&sums[at]), atomicLoad(&sums[at + 1u]), atomicLoad(&sums[at + 2u])));
}

// The exponents of the powers of 4 above two floats, from their bits.
fn exponents_above(bits: vec2<u32>) -> vec2<u32> {
    return (clamp(bits >> vec2(23u), vec2(32u), vec2(250u)) | vec2(1u)) + 1u;
}

// One thread's part of the sums. Each term is two digits.
struct Digits {
    coarse: array<vec3<i32>, 2>,
    fine: array<vec3<i32>, 2>,
    most: vec2<f32>,
}

fn units_of(exponents: vec2<u32>, base: f32) -> vec2<f32> {
    return bitcast<vec2<f32>>(exponents << vec2(23u)) / base;
}

fn digits_of(place: u32, lane: u32, count: u32, units: vec2<f32>, base: f32) -> Digits {
    let start = ranges[place].start;
    let size = solver_bodies[place].velocity.size;
    var digits: Digits;
    for (var index = lane; index < count; index += WORKGROUP) {
        let term = impulse_of(links[start + index], size);
        digits.most = max(digits.most, vec2(greatest(abs(term[0])), greatest(abs(term[1]))));
        let linear = term[0] * (1.0 / units.x);
        let angular = term[1] * (1.0 / units.y);
        digits.coarse[0] += vec3<i32>(round(linear));
        digits.coarse[1] += vec3<i32>(round(angular));
        digits.fine[0] += vec3<i32>(round((linear - round(linear)) * base));
        digits.fine[1] += vec3<i32>(round((angular - round(angular)) * base));
    }
    return digits;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let hub = group.x + group.y * ROW_WORKGROUPS;
    if hub >= plan.hubs.w {
        return;
    }
    let place = ranges[hub].listed;
    let range = ranges[place];
    let count = select(range.count, 0u, TALLIED && range.tally == 0u);
    // It is as large as the number of terms allows.
    let base = f32(1u << (29u - firstLeadingBit(range.count)));
    let guess = clamp(vec2(range.gathering, range.gathering >> 8u) & vec2(255u), vec2(34u), vec2(252u));
    var digits = digits_of(place, lane, count, units_of(guess, base), base);
    atomicMax(&largest[0], bitcast<u32>(digits.most.x));
    atomicMax(&largest[1], bitcast<u32>(digits.most.y));
    workgroupBarrier();

    let most = vec2(atomicLoad(&largest[0]), atomicLoad(&largest[1]));
    // Any scale will do for terms that are all zero.
    let exponents = select(exponents_above(most), guess, most == vec2(0u));
    let units = units_of(exponents, base);
    if any(exponents != guess) {
        digits = digits_of(place, lane, count, units, base);
    }
    add(0u, digits.coarse[0]);
    add(3u, digits.coarse[1]);
    add(6u, digits.fine[0]);
    add(9u, digits.fine[1]);
    storageBarrier();
    workgroupBarrier();

    if lane == 0u && count > 0u {
        apply(place, mat2x3((sum_at(0u) + sum_at(6u) / base) * units.x, (sum_at(3u) + sum_at(9u) / base) * units.y));
        // Impacts and nudges are of other sizes, and would only spoil the next guess.
        if !TALLIED {
            ranges[place].gathering = exponents.x | (exponents.y << 8u) | (range.gathering & HUB_SQUEEZED);
        }
        @if(SQUEEZE) {
            // No impulse is twice as long as its greatest part.
            let is_listed = list_if_squeezed(place, range.brace, 2.0 * bitcast<f32>(most.x) * solver_bodies[place].mass.inverse_mass, solver_bodies[place].velocity.size);
            ranges[place].gathering = exponents.x | (exponents.y << 8u) | select(0u, HUB_SQUEEZED, is_listed);
        }
    }
}
