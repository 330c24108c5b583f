// For each squeezed body: gives it its new brace. Its neighbours have all seen the old one.

import package::buffers::read::{parameters, squeezes};
import package::buffers::write::{motions, ranges, solver_bodies};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::solver::bracing::need::coming_substep;
import package::solver::records::Mass;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= squeezes[coming_substep()].count {
        return;
    }
    let place = ranges[item(thread)].lists.squeezed;
    let brace = ranges[place].next_brace;
    if brace == ranges[place].brace {
        return;
    }
    let ratio = ranges[place].brace / brace;
    ranges[place].brace = brace;

    let motion = motions[place];
    let free_linear = motion.free_linear + parameters.gravity * ((ratio - 1.0) * parameters.substep * motion.gravity_scale);
    motions[place].free_linear = free_linear;
    motions[place].gravity_scale = ratio * motion.gravity_scale;

    var velocity = solver_bodies[place].velocity;
    velocity.linear = free_linear + ratio * (velocity.linear - motion.free_linear);
    velocity.angular = motion.free_angular + ratio * (velocity.angular - motion.free_angular);
    velocity.shared_inverse_mass *= ratio;
    solver_bodies[place].velocity = velocity;
    let mass = solver_bodies[place].mass;
    solver_bodies[place].mass = Mass(ratio * mass.diagonal, ratio * mass.inverse_mass, ratio * mass.products, mass.contacts);
}
