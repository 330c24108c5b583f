// For each slot: hands the finished sum and the speed to the viewer, which may draw at any time.

import package::buffers::read::{parameters, states};
import package::buffers::write::{load_sums, loads};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot < parameters.slots {
        loads[slot] = vec2(f32(load_sums[slot]) / 16.0, length(states[slot].linear));
        load_sums[slot] = 0u;
    }
}
