// For each slot: puts the body to sleep, or wakes it, as its island demands.
//
// An island sleeps when all of it is ready to. A pile in which nothing moves need not wait for its last idle bodies:
// only they, and those that touch them, stay awake.

import package::buffers::atomics::islands;
import package::buffers::read::{parameters, placements, plan, solver_bodies};
import package::buffers::write::{poses, states};
import package::common::maths::has;
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{ASLEEP, AWAKE, BLOCKED, HELD, UNSETTLED, WORKGROUP};
import package::sleep::islands::{is_absent, is_moving, is_pile, is_ready, representative_of};
import package::tuning::REST_TIME;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || is_moving(slot) || is_absent(slot) {
        return;
    }
    let root = root_of(representative_of(slot));
    let flags = atomicLoad(&islands[root].flags);
    let is_settled = !has(flags, UNSETTLED);
    let may_sleep = !has(flags, BLOCKED) && (is_settled || is_pile(flags));
    let sleeps = may_sleep && is_ready(slot) && (is_settled || !has(atomicLoad(&islands[slot].flags), HELD));
    let was_asleep = states[slot].status == ASLEEP;
    let island = select(0u, root + 1u, may_sleep);
    if states[slot].island != island {
        states[slot].island = island;
    }
    if sleeps && !was_asleep {
        states[slot].status = ASLEEP;
        states[slot].contacts = max(u32(solver_bodies[placements[slot].sorted_index].mass.contacts), 1u);
        states[slot].linear = vec3(0.0);
        states[slot].angular = vec3(0.0);
        poses[slot].status = ASLEEP;
    } else if was_asleep && !sleeps {
        // One that is only held stays ready, or else it would hold its own neighbours, and so on through the pile.
        states[slot].status = AWAKE;
        states[slot].contacts = 0u;
        states[slot].rest_time = select(parameters.time_step, REST_TIME, may_sleep);
        poses[slot].status = AWAKE;
    }
}
