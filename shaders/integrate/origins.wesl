// For each slot with a hull or a compound: puts its origin in the pose buffer, in place of its centre of mass.

import package::buffers::read::{bodies, parameters, plan, states};
import package::buffers::write::poses;
import package::common::maths::has;
import package::common::origin::pose_of;
import package::common::threads::{Thread, item};
import package::constants::{COMPOUND, HULL, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot < parameters.slots && plan.halted == 0u && has(bodies[slot].flags, HULL | COMPOUND) {
        poses[slot] = pose_of(bodies[slot], states[slot]);
    }
}
