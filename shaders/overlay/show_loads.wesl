// For each slot: hands the finished sum, the speed and the effort to the viewer, which may draw at any time.

import package::buffers::read::{parameters, states};
import package::buffers::write::{load_sums, loads};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::effort::needs::effort_of;
import package::effort::pace::{level_in, substeps_in};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot < parameters.slots {
        let effort = effort_of(states[slot]);
        let substeps = substeps_in(effort) << level_in(effort);
        loads[slot] = vec3(f32(load_sums[slot]) / 16.0, length(states[slot].linear), f32(substeps) / f32(parameters.substeps));
        load_sums[slot] = 0u;
    }
}
