// For each member that is touched, at the start of a substep: the mobility that it shows to contacts, as an articulation's link
// does. With `IMPACT` that is for the contacts that fire in a round. Where welds can break, a member meets both by itself.

import package::articulations::records::Drives;
import package::articulations::show::{own_mobility, show};
import package::buffers::atomics::weldments;
import package::buffers::read::{adjacencies, members};
import package::buffers::write::mobilities;
import package::common::maths::{axes_of, has, rotate};
import package::common::spatial::{Blocks, diagonal, mobility_at, whole_of};
import package::common::threads::Thread;
import package::constants::{BRITTLE, NONE, WORKGROUP};
import package::weldments::member::member_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = member_of(thread);
    if index == NONE {
        return;
    }
    let sorted_index = members[index].sorted_index;
    let weldment = members[index].weldment;
    let traits = atomicLoad(&weldments[weldment].traits);
    @if(IMPACT) let pushes = select(0u, weldments[weldment].impacts, adjacencies[sorted_index].kicks != 0u);
    @else let pushes = select(0u, atomicLoad(&weldments[weldment].touched), adjacencies[sorted_index].degree != 0u);
    if pushes == 0u {
        return;
    }
    @if(!IMPACT) {
        mobilities[members[index].link].drives = Drives();
        if traits != 0u {
            return;
        }
    }
    let rotation = weldments[weldment].after.rotation;
    let axes = axes_of(rotation);
    let at_centre = Blocks(diagonal(vec3(weldments[weldment].inverse_mass)), mat3x3<f32>(), axes * whole_of(weldments[weldment].inverse_inertia) * transpose(axes));
    var mobility = mobility_at(at_centre, rotate(rotation, members[index].arm - weldments[weldment].centre));
    if has(traits, BRITTLE) {
        mobility = own_mobility(sorted_index);
    }
    show(members[index].link, sorted_index, mobility, pushes);
}
