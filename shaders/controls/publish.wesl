// For each slot: copies its velocities for users' own passes.

import package::buffers::read::{parameters, plan, states};
import package::buffers::write::velocities;
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::joints::records::Vectors;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot < parameters.slots && plan.halted == 0u {
        velocities[slot] = Vectors(states[slot].linear, states[slot].angular);
    }
}
