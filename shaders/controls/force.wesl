// For each slot, at the start of a substep: adds what the force from a user's own pass gives in that substep.

import package::buffers::read::{adjacencies, forces, parameters, placements, plan};
import package::common::maths::is_zero;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::effort::pace::take_substep;
import package::solver::set_body::accelerate;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let force = forces[slot];
    let sorted_index = placements[slot].sorted_index;
    if !(is_zero(force.linear) && is_zero(force.angular)) && sorted_index != NONE && take_substep(adjacencies[sorted_index].effort) {
        accelerate(sorted_index, force.linear, force.angular);
    }
}
