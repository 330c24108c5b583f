// For each slot with a mass: gives its island the substeps that it asks for, unless all the forces on the island could
// not call for as many. A body or a stack that is jammed between two which cannot give way would otherwise ask for ever more.

import package::buffers::atomics::effort_islands;
import package::buffers::read::{aabbs, bodies, parameters, plan, states};
import package::common::maths::{greatest, has};
import package::common::sets::root_of;
import package::common::threads::{Thread, item};
import package::constants::{DYNAMIC, SLEEPING, WORKGROUP};
import package::effort::needs::need_of;
import package::effort::pace::{pace, take_pace};
import package::effort::stacks::rate_for_stack;
import package::tuning::{COUNTED_BODIES, EFFORT_MARGIN, LEVERAGE, OVERLAP_AIM};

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
    let count = f32(min(atomicLoad(&effort_islands[root].bodies), COUNTED_BODIES));
    let drive = bitcast<f32>(atomicLoad(&effort_islands[root].drive)) * count;
    take_pace(parameters.substeps);
    let depth = LEVERAGE * drive * bodies[slot].inverse_mass * pace.substep * pace.compliance / pace.recovery;
    var most = f32(pace.substeps) * sqrt(0.5 * depth / (bodies[slot].size * OVERLAP_AIM * parameters.overlap_limit));
    if need.is_tall {
        let gravity = abs(bodies[slot].gravity_scale) * parameters.gravity_strength;
        let storeys = clamp(drive * bodies[slot].inverse_mass / max(gravity, 1e-30), count, 1e9);
        most = max(most, EFFORT_MARGIN * parameters.time_step * rate_for_stack(storeys, gravity, greatest(bodies[slot].half_extents), bodies[slot].size));
    }
    let substeps = select(need.substeps, u32(ceil(min(most, f32(need.substeps)))), need.is_sunk || need.is_tall);
    if atomicLoad(&effort_islands[root].substeps) < substeps {
        atomicMax(&effort_islands[root].substeps, substeps);
    }
}
