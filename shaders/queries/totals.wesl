// For each run of slots: the sums of its dynamic bodies' energy and momentum. The host adds the runs in double
// precision.

import package::buffers::read::{bodies, parameters, states};
import package::buffers::write::sums;
import package::common::maths::{has, position_of, rotate, unrotate};
import package::common::threads::{Thread, item};
import package::constants::{ASLEEP, AWAKE, DYNAMIC, SLOTS_IN_A_SUM, WORKGROUP};
import package::queries::records::Sums;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= parameters.items {
        return;
    }
    var total = Sums();
    for (var slot = SLOTS_IN_A_SUM * index; slot < min(SLOTS_IN_A_SUM * (index + 1u), parameters.slots); slot++) {
        let body = bodies[slot];
        let state = states[slot];
        if has(body.flags, DYNAMIC) && (state.status == AWAKE || state.status == ASLEEP) {
            let mass = 1.0 / body.inverse_mass;
            let own = rotate(state.rotation, unrotate(state.rotation, state.angular) / body.inverse_inertia);
            total.awake += u32(state.status == AWAKE);
            total.mass += mass;
            total.momentum += mass * state.linear;
            total.angular_momentum += own + mass * cross(position_of(state), state.linear);
            total.kinetic_energy += 0.5 * (mass * dot(state.linear, state.linear) + dot(own, state.angular));
            total.potential_energy -= mass * body.gravity_scale * dot(parameters.gravity, position_of(state));
        }
    }
    sums[index] = total;
}
