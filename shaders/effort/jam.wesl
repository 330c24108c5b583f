// For each sorted body that can move: forgets its overlaps if it is jammed between things that cannot. Their forces on it
// then grow with the contacts' stiffness, and no effort would bring it out.

import package::buffers::read::{edges, plan, solver_bodies};
import package::buffers::write::adjacencies;
import package::common::contacts::partner_of;
import package::common::maths::{halves_in, magnitude};
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};
import package::solver::accumulate::impulse_of;
import package::solver::graph::edges::is_joint;
import package::tuning::WEDGE;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= plan.sorted_count || adjacencies[sorted_index].degree == NONE || adjacencies[sorted_index].strain.explained == 0.0 {
        return;
    }
    let impulses = halves_in(adjacencies[sorted_index].bearing.impulses);
    let start = adjacencies[sorted_index].start;
    var driving = impulses.y;
    for (var index = start; index < start + adjacencies[sorted_index].gathered && WEDGE * driving < impulses.x; index++) {
        let edge = edges[index];
        if !is_joint(edge) && adjacencies[partner_of(edge)].degree != NONE {
            driving += magnitude(impulse_of(edge, solver_bodies[sorted_index].velocity.size)[0]);
        }
    }
    if WEDGE * driving < impulses.x {
        adjacencies[sorted_index].strain.explained = 0.0;
        adjacencies[sorted_index].strain.lasting = 0.0;
    }
}
