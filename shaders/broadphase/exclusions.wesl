// For each slot: copies the body's exclusions to where `joints/are_joined.wesl` reads them. The kernels that ask have no room for
// another buffer.

import package::buffers::read::{bodies, materials, parameters, placements};
import package::buffers::write::joint_lists;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot < parameters.slots && placements[slot].sorted_index != NONE {
        let own = materials[bodies[slot].material];
        joint_lists[parameters.exclusions + 2u * slot] = vec4(own.assembly, own.member, 0u, 0u);
        joint_lists[parameters.exclusions + 2u * slot + 1u] = vec4(own.excluded[0], own.excluded[1], own.excluded[2], own.excluded[3]);
    }
}
