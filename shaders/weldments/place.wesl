// For each member, before the substeps: where it lies in its weldment.

import package::buffers::atomics::weldments;
import package::buffers::read::{adjacencies, bodies, plan, states};
import package::buffers::write::members;
import package::common::maths::{axes_of, between};
import package::common::spatial::{diagonal, half_of};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::weldments::sums::{MASS_UNIT, REACH_UNIT, offer_unit};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.welded.count {
        return;
    }
    let slot = members[index].slot;
    let weldment = members[index].weldment;
    let root = adjacencies[weldments[weldment].root].slot;
    let body = bodies[slot];
    let axes = axes_of(states[slot].rotation);
    let arm = between(states[slot], states[root]);
    members[index].arm = arm;
    members[index].mass = 1.0 / body.inverse_mass;
    members[index].inertia = half_of(axes * diagonal(1.0 / body.inverse_inertia) * transpose(axes));
    members[index].size = body.size;
    members[index].outer_radius = body.outer_radius;
    members[index].flags = 0u;
    members[index].borne = mat2x3<f32>();
    offer_unit(weldment, MASS_UNIT, 1.0 / body.inverse_mass);
    offer_unit(weldment, REACH_UNIT, length(arm) + body.outer_radius);
    if slot == root {
        weldments[weldment].after.rotation = vec4(0.0, 0.0, 0.0, 1.0);
        weldments[weldment].size = body.size;
        if weldments[weldment].holder != NONE {
            weldments[weldment].centre = between(states[adjacencies[weldments[weldment].holder].slot], states[root]);
        }
    }
}
