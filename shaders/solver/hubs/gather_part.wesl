// For each part of a large hub: a workgroup sums its edges, at the scale that is guessed.

import package::buffers::read::{adjacencies, plan};
import package::buffers::write::hub_parts;
import package::common::threads::item_of_group;
import package::constants::{PART_EDGES, WORKGROUP};
import package::effort::pace::take_substep;
import package::solver::hubs::parts::{first_part_of, parts_of_hub};
import package::solver::hubs::sums::{guessed_exponents, own_sums, share_largest, share_sums, shared_sums};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let part = item_of_group(group);
    let is_used = part < plan.hub_parts.count && take_substep(adjacencies[hub_parts[part].sorted_index].effort);
    if is_used {
        let sorted_index = hub_parts[part].sorted_index;
        let adjacency = adjacencies[sorted_index];
        let number = part - first_part_of(adjacency);
        let end = select((number + 1u) * PART_EDGES, adjacency.degree, number + 1u == parts_of_hub(adjacency));
        let own = own_sums(sorted_index, adjacency, number * PART_EDGES + lane, end, guessed_exponents(adjacency));
        share_sums(own);
        share_largest(own);
    }
    workgroupBarrier();

    if is_used && lane == 0u {
        hub_parts[part].sums = shared_sums();
    }
}
