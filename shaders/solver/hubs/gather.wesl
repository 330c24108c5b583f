// For each hub, a body with more edges than one thread should sum: a workgroup sums them, as `solver/hubs/sums.wesl`
// says.

import package::buffers::read::{hub_parts, plan, solver_bodies};
import package::buffers::write::adjacencies;
import package::common::maths::{magnitude, packed_halves};
import package::common::set_wrenches::set_gathered;
import package::common::threads::item_of_group;
import package::constants::WORKGROUP;
import package::effort::pace::take_substep;
import package::solver::accumulate::{TAKES_KICKED, TAKES_KICKS, apply, is_left_for_articulation};
import package::solver::hubs::parts::{first_part_of, hub_in, packed_hub, parts_of_hub};
import package::solver::hubs::sums::{
    base_of, guessed_exponents, own_sums, share_largest, share_sums, shared_largest, shared_sums, units_of,
};
import package::solver::impacts::list_struck::list_struck;
import package::solver::records::{Adjacency, HubSums};

// The exponents of the powers of 4 above two floats.
fn exponents_above(values: vec2<f32>) -> vec2<u32> {
    return (clamp(bitcast<vec2<u32>>(values) >> vec2(23u), vec2(32u), vec2(250u)) | vec2(1u)) + 1u;
}

// Of the parts that one thread takes.
fn own_parts(adjacency: Adjacency, lane: u32) -> HubSums {
    var own: HubSums;
    for (var part = lane; part < parts_of_hub(adjacency); part += WORKGROUP) {
        let found = hub_parts[first_part_of(adjacency) + part].sums;
        own.coarse = array(own.coarse[0] + found.coarse[0], own.coarse[1] + found.coarse[1]);
        own.fine = array(own.fine[0] + found.fine[0], own.fine[1] + found.fine[1]);
        own.most = max(own.most, found.most);
    }
    return own;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let hub = item_of_group(group);
    if hub >= plan.hubs.count {
        return;
    }
    let sorted_index = adjacencies[hub].lists.hubs;
    let adjacency = adjacencies[sorted_index];
    let count = select(adjacency.degree, 0u, !take_substep(adjacency.effort) || (TAKES_KICKED && adjacency.kicks == 0u));
    let guess = guessed_exponents(adjacency);
    let has_parts = !TAKES_KICKED && count > 0u && parts_of_hub(adjacency) > 0u;
    var own = own_sums(sorted_index, adjacency, lane, select(count, 0u, has_parts), guess);
    @if(!IMPACT && !CORRECTION && !SCALED) if has_parts {
        own = own_parts(adjacency, lane);
    }
    share_largest(own);
    workgroupBarrier();

    let most = shared_largest();
    // Any scale will do for terms that are all zero.
    let exponents = select(exponents_above(most), guess, bitcast<vec2<u32>>(most) == vec2(0u));
    if any(exponents != guess) {
        own = own_sums(sorted_index, adjacency, lane, count, exponents);
    }
    share_sums(own);
    storageBarrier();
    workgroupBarrier();

    if lane == 0u && count > 0u {
        let whole = shared_sums();
        let units = units_of(exponents, adjacency);
        let linear = (vec3<f32>(whole.coarse[0]) + vec3<f32>(whole.fine[0]) / base_of(adjacency)) * units.x;
        let angular = (vec3<f32>(whole.coarse[1]) + vec3<f32>(whole.fine[1]) / base_of(adjacency)) * units.y;
        let size = solver_bodies[sorted_index].velocity.size;
        let is_own = !is_left_for_articulation(sorted_index);
        if is_own {
            apply(sorted_index, size, mat2x3(linear, angular));
            @if(IMPACT) list_struck(sorted_index, true);
        } else {
            set_gathered(adjacency.link - 1u, mat2x3(linear, angular));
        }
        // Impacts and corrections are of other sizes, and would only spoil the next guess.
        if !TAKES_KICKS {
            var noted = hub_in(adjacency.hub);
            noted.exponents = exponents;
            adjacencies[sorted_index].bearing.impulses = packed_halves(vec2(0.0, magnitude(linear)));
            adjacencies[sorted_index].hub = packed_hub(noted);
        }
    }
}
