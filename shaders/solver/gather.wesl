// For each place, or where some sleep for each of the others: sums the body's impulses in the order of its links.
// Hubs are left to `hub_gather.wesl`. With `SQUEEZE` it lists the bodies whose brace may change in the next substep.

import package::bracing::list::list_if_squeezed;
import package::buffers::read::{iteration, links, plan, ranges, solver_bodies};
import package::buffers::write::next_marks;
import package::common::maths::item;
import package::constants::{HUB_LINKS, WORKGROUP};
import package::solver::accumulate::{TALLIED, apply, impulse_of};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    var place = item(thread);
    // It runs only after a round that has fired, which calls for another.
    @if(IMPACT) if place == 0u {
        next_marks[iteration.index] = array(plan.balls, plan.manifolds);
    }
    if place >= plan.gathered.w {
        return;
    }
    if plan.gathered.w < plan.places {
        place = ranges[plan.places - 1u - place].listed;
    }
    let range = ranges[place];
    if range.count > HUB_LINKS || (TALLIED && range.tally == 0u) {
        return;
    }
    let size = solver_bodies[place].velocity.size;
    var total = mat2x3<f32>();
    @if(SQUEEZE) var strongest = 0.0;
    @if(SQUEEZE) let inverse_mass = solver_bodies[place].mass.inverse_mass;
    for (var index = 0u; index < select(range.gathering, range.count, TALLIED); index++) {
        let impulse = impulse_of(links[range.start + index], size);
        total += impulse;
        @if(SQUEEZE) strongest = max(strongest, dot(impulse[0] * inverse_mass, impulse[0] * inverse_mass));
    }
    apply(place, total);
    @if(SQUEEZE) list_if_squeezed(place, range.brace, sqrt(strongest), size);
}
