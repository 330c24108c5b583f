// For each squeezed hub, at the start of a substep: a workgroup finds the brace that it is to have.

import package::bracing::need::{need_of, next_brace, squeezed_at};
import package::buffers::read::{links, plan};
import package::buffers::write::ranges;
import package::common::maths::has;
import package::constants::{HUB_SQUEEZED, ROW_WORKGROUPS, WORKGROUP};

// The bits of floats that are not negative, which order as they do.
var<workgroup> needs: array<atomic<u32>, 3>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let hub = group.x + group.y * ROW_WORKGROUPS;
    if hub >= plan.hubs.w {
        return;
    }
    let place = ranges[hub].listed;
    let own = squeezed_at(place);
    var need = vec3(0.0);
    let count = select(0u, ranges[place].count, has(ranges[place].gathering, HUB_SQUEEZED));
    for (var index = lane; index < count; index += WORKGROUP) {
        need = max(need, need_of(own, links[ranges[place].start + index]));
    }
    let bits = bitcast<vec3<u32>>(abs(need));
    atomicMax(&needs[0], bits.x);
    atomicMax(&needs[1], bits.y);
    atomicMax(&needs[2], bits.z);
    workgroupBarrier();

    if lane == 0u && count > 0u {
        need = bitcast<vec3<f32>>(vec3(atomicLoad(&needs[0]), atomicLoad(&needs[1]), atomicLoad(&needs[2])));
        ranges[place].tally = bitcast<u32>(next_brace(ranges[place].brace, need));
    }
}
