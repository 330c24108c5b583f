// For each squeezed hub, at the start of a substep: a workgroup finds the brace that it is to have.

import package::buffers::read::{edges, plan};
import package::buffers::write::adjacencies;
import package::common::threads::item_of_group;
import package::constants::WORKGROUP;
import package::solver::bracing::need::{need_of, next_brace, squeezed_at};
import package::solver::hubs::parts::hub_in;

// The bits of floats that are not negative, which order as they do.
var<workgroup> needs: array<atomic<u32>, 3>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let hub = item_of_group(group);
    if hub >= plan.hubs.count {
        return;
    }
    let sorted_index = adjacencies[hub].lists.hubs;
    let own = squeezed_at(sorted_index);
    var need = vec3(0.0);
    let count = select(0u, adjacencies[sorted_index].degree, hub_in(adjacencies[sorted_index].hub).is_squeezed);
    for (var index = lane; index < count; index += WORKGROUP) {
        need = max(need, need_of(own, edges[adjacencies[sorted_index].start + index]));
    }
    let bits = bitcast<vec3<u32>>(abs(need));
    atomicMax(&needs[0], bits.x);
    atomicMax(&needs[1], bits.y);
    atomicMax(&needs[2], bits.z);
    workgroupBarrier();

    if lane == 0u {
        need = bitcast<vec3<f32>>(vec3(atomicLoad(&needs[0]), atomicLoad(&needs[1]), atomicLoad(&needs[2])));
        adjacencies[sorted_index].next_brace = select(adjacencies[sorted_index].brace, next_brace(adjacencies[sorted_index].brace, need), count > 0u);
    }
}
