// For each slot: adds the blasts that reach it, in order. With no blast, wakes it.

import package::buffers::read::{batch_round, bodies, parameters, plan, queries};
import package::buffers::write::states;
import package::common::maths::{has, towards, unit_or};
import package::common::threads::{Thread, item};
import package::constants::{ASLEEP, AWAKE, DYNAMIC, WORKGROUP};
import package::queries::filter::admits;
import package::sleep::wake_body::wake_body;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let body = bodies[slot];
    var state = states[slot];
    var is_reached = batch_round.end == 0u;
    for (var index = batch_round.start; index < batch_round.end; index++) {
        let blast = queries[index];
        let away = -towards(state, blast.ticks, blast.offset);
        if length(away) < blast.reach && admits(blast, body.world, body.groups, body.flags) {
            state.linear += unit_or(away, vec3(0.0, 1.0, 0.0)) * (blast.speed * (1.0 - length(away) / blast.reach));
            is_reached = true;
        }
    }
    if is_reached && has(body.flags, DYNAMIC) && (state.status == AWAKE || state.status == ASLEEP) {
        states[slot].linear = state.linear;
        wake_body(slot);
    }
}
