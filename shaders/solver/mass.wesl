// Reads a body's mass as the solver has it, with any brace.

import package::buffers::read::solver_bodies;
import package::common::records::Mass;
import package::common::words::from_quad;

fn mass_at(place: u32) -> Mass {
    let first = from_quad(solver_bodies[place].mass[0]);
    let second = from_quad(solver_bodies[place].mass[1]);
    return Mass(first.xyz, first.w, second.xyz, second.w);
}
