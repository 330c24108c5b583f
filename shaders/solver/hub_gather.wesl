// For each hub, a body with more links than one thread should sum: a workgroup sums them.
//
// The sums are of integers, scaled by the largest term, so they are the same in any order and the links need no sorting.

import package::bracing::list::list_squeezed;
import package::buffers::read::{links, plan, ranges, solver_bodies};
import package::common::maths::greatest;
import package::constants::{ROW_WORKGROUPS, WORKGROUP};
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

// The power of two above a float, from its bits.
fn scale_above(bits: u32) -> f32 {
    return bitcast<f32>((clamp(bits >> 23u, 32u, 250u) + 1u) << 23u);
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
    let size = solver_bodies[place].velocity.size;

    var most = vec2(0.0);
    for (var index = lane; index < count; index += WORKGROUP) {
        let term = impulse_of(links[range.start + index], size);
        most = max(most, vec2(greatest(abs(term[0])), greatest(abs(term[1]))));
    }
    atomicMax(&largest[0], bitcast<u32>(most.x));
    atomicMax(&largest[1], bitcast<u32>(most.y));
    workgroupBarrier();

    // Each term is two digits in this base, which is as large as the number of terms allows.
    let base = f32(1u << (29u - firstLeadingBit(range.count)));
    let units = vec2(scale_above(atomicLoad(&largest[0])), scale_above(atomicLoad(&largest[1]))) / base;
    var coarse_linear = vec3(0);
    var coarse_angular = vec3(0);
    var fine_linear = vec3(0);
    var fine_angular = vec3(0);
    for (var index = lane; index < count; index += WORKGROUP) {
        let term = impulse_of(links[range.start + index], size);
        let linear = term[0] / units.x;
        let angular = term[1] / units.y;
        coarse_linear += vec3<i32>(round(linear));
        coarse_angular += vec3<i32>(round(angular));
        fine_linear += vec3<i32>(round((linear - round(linear)) * base));
        fine_angular += vec3<i32>(round((angular - round(angular)) * base));
    }
    add(0u, coarse_linear);
    add(3u, coarse_angular);
    add(6u, fine_linear);
    add(9u, fine_angular);
    storageBarrier();
    workgroupBarrier();

    if lane == 0u && count > 0u {
        apply(place, mat2x3((sum_at(0u) + sum_at(6u) / base) * units.x, (sum_at(3u) + sum_at(9u) / base) * units.y));
        @if(SQUEEZE) list_squeezed(place);
    }
}
