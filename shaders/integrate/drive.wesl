// For each slot with a kinematic body: moves it to where it is at the end of this collision step.
//
// That is reckoned from where its own began, so that its path does not depend on how finely others take the step.

import package::buffers::read::{bodies, parameters, placements, plan};
import package::buffers::write::{poses, starts, states};
import package::common::maths::{has, position_of};
import package::common::records::{Pose, Start};
import package::common::threads::{Thread, item};
import package::constants::{AWAKE, DYNAMIC, EMPTY, NONE, STATIC, WORKGROUP};
import package::effort::needs::own_level;
import package::integrate::moving::{move_body, set_aside};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || has(bodies[slot].flags, DYNAMIC | STATIC) || states[slot].status == EMPTY {
        return;
    }
    var state = states[slot];
    let each = max(parameters.collision_steps >> own_level(state), 1u);
    let before = parameters.collision_step % each;
    if before > 0u {
        state.ticks = starts[slot].ticks;
        state.offset = starts[slot].offset;
        state.rotation = starts[slot].rotation;
    } else if each > 1u {
        starts[slot] = Start(state.ticks, state.offset, state.rotation);
    }
    let time = parameters.time_step * (f32(before + 1u) * bitcast<f32>((127u - firstLeadingBit(parameters.collision_steps)) << 23u));
    if placements[slot].sorted_index != NONE && move_body(&state, bodies[slot], state.linear * time, state.angular * time, 1u) {
        states[slot] = state;
        poses[slot] = Pose(position_of(state), AWAKE, state.rotation);
    } else {
        set_aside(slot);
    }
}
