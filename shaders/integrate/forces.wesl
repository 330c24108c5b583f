// For each body with a force on it, at the start of a substep: adds what the force gives in that substep.

import package::buffers::read::{adjacencies, parameters, placements, plan, pushes, states};
import package::common::maths::towards;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::effort::pace::take_substep;
import package::solver::set_body::accelerate;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.items || plan.halted != 0u || placements[pushes[index].slot].sorted_index == NONE {
        return;
    }
    let push = pushes[index];
    let sorted_index = placements[push.slot].sorted_index;
    if !take_substep(adjacencies[sorted_index].effort) {
        return;
    }
    let torque = push.torque.xyz + cross(towards(states[push.slot], push.ticks, push.offset.xyz), push.levered.xyz);
    accelerate(sorted_index, push.force.xyz + push.levered.xyz, torque);
}
