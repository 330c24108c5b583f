// For each slot: brings a body that lies beyond a periodic side in at the other.

import package::buffers::read::{bodies, parameters, plan};
import package::buffers::write::{poses, previous_poses, states};
import package::common::origin::pose_of;
import package::common::periods::{periods, periods_beyond, repeats};
import package::common::threads::{Thread, item};
import package::constants::{EMPTY, SET_ASIDE, TICK, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let state = states[slot];
    let count = periods_beyond(state);
    if all(count == vec3(0.0)) || state.status == EMPTY || state.status == SET_ASIDE || !repeats(bodies[slot]) {
        return;
    }
    let offset = state.offset - count * parameters.period_offset;
    let carried = round(offset / TICK);
    states[slot].ticks += vec3<i32>(carried) - vec3<i32>(count) * parameters.period_ticks;
    states[slot].offset = offset - carried * TICK;
    poses[slot] = pose_of(bodies[slot], states[slot]);
    // Or else it would be drawn flying back across the whole period.
    if parameters.has_previous_poses != 0u {
        previous_poses[slot].position -= count * periods();
    }
}
