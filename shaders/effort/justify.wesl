// For each slot with a mass: gives its island the substeps that it asks for, unless all the forces on the island could
// not call for as many. A body that is jammed between two which cannot give way would otherwise ask for ever more.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{aabbs, bodies, parameters, plan, states};
import package::common::maths::has;
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, SLEEPING, WORKGROUP};
import package::effort::needs::need_of;
import package::effort::pace::{pace, take_pace};
import package::tuning::{COUNTED_BODIES, LEVERAGE, OVERLAP_AIM};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || !has(aabbs[slot].flags, DYNAMIC | SLEEPING) {
        return;
    }
    let need = need_of(states[slot]);
    if need.substeps <= parameters.substeps {
        return;
    }
    let root = root_of(slot);
    let drive = bitcast<f32>(atomicLoad(&effort_islands[root].drive)) * f32(min(atomicLoad(&effort_islands[root].bodies), COUNTED_BODIES));
    take_pace(parameters.substeps);
    let depth = LEVERAGE * drive * bodies[slot].inverse_mass * pace.substep * pace.compliance / pace.recovery;
    let most = f32(pace.substeps) * sqrt(0.5 * depth / (bodies[slot].size * OVERLAP_AIM * parameters.overlap_limit));
    let substeps = select(need.substeps, u32(ceil(min(most, f32(need.substeps)))), need.is_sunk);
    if atomicLoad(&effort_islands[root].substeps) < substeps {
        atomicMax(&effort_islands[root].substeps, substeps);
    }
}
