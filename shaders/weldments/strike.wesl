// For each member of a weldment that an impact round has struck: gives it what the round's impulses do to it. With `CLUSTERS`,
// before those are scaled, it only joins the struck members into one cluster, and leaves each with its change of velocity in
// place of the pushes that it had gathered.

import package::buffers::atomics::weldments;
import package::buffers::read::solver_bodies;
import package::buffers::write::{adjacencies, members};
import package::common::maths::{has, inverse_inertia_of, rotate};
import package::common::set_wrenches::set_gathered;
import package::common::sets::unite;
import package::common::spatial::motion_at;
import package::common::threads::Thread;
import package::constants::{BRITTLE, NONE, WORKGROUP};
import package::solver::impacts::list_struck::list_struck;
import package::solver::set_body::speed_up;
import package::tuning::HUB_DEGREE;
import package::weldments::member::{impulse_on, member_of, momentum_of, unrotated};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = member_of(thread);
    if index == NONE || weldments[members[index].weldment].impacts == 0u {
        return;
    }
    let sorted_index = members[index].sorted_index;
    let weldment = members[index].weldment;
    let rotation = weldments[weldment].after.rotation;
    let impulse = impulse_on(index);
    var change = motion_at(weldments[weldment].gain, rotate(rotation, members[index].arm));
    if has(atomicLoad(&weldments[weldment].traits), BRITTLE) {
        change = mat2x3(impulse[0] / members[index].mass, inverse_inertia_of(solver_bodies[sorted_index].mass) * impulse[1]);
    }
    @if(CLUSTERS) {
        if adjacencies[sorted_index].kicks != 0u {
            unite(vec2(weldments[weldment].first_struck, members[index].slot));
            set_gathered(members[index].link, change);
        }
    } @else {
        members[index].borne += unrotated(rotation, momentum_of(index, rotation, change) - impulse);
        speed_up(sorted_index, change[0], change[1]);
        adjacencies[sorted_index].kicks = 0u;
        if adjacencies[sorted_index].degree > 0u {
            list_struck(sorted_index, adjacencies[sorted_index].degree > HUB_DEGREE);
        }
    }
}
