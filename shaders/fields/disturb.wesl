// For each slot, between steps: wakes the body if one of a round's fields reaches it, and adds the pushes of blasts.

import package::buffers::read::{batch_round, bodies, fields, parameters, plan};
import package::buffers::write::states;
import package::common::maths::{has, unit_or, unrotate};
import package::common::threads::{Thread, item};
import package::constants::{ASLEEP, AWAKE, BLAST, DYNAMIC, WORKGROUP};
import package::fields::area::area_of;
import package::fields::reach::{reaches, way_to};
import package::shapes::solid::solid_of;
import package::sleep::wake_body::wake_body;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || !has(bodies[slot].flags, DYNAMIC) || (states[slot].status != AWAKE && states[slot].status != ASLEEP) {
        return;
    }
    for (var field = batch_round.start; field < batch_round.end; field++) {
        let way = way_to(field, slot);
        if !reaches(field, slot, way) {
            continue;
        }
        wake_body(slot);
        if fields[field].kind == BLAST {
            let direction = unit_or(way, fields[field].up);
            let area = area_of(solid_of(bodies[slot]), unrotate(states[slot].rotation, direction));
            let share = 1.0 - length(way) / fields[field].half_extents.x;
            states[slot].linear += direction * (fields[field].impulse * share * area * bodies[slot].inverse_mass);
        }
    }
}
