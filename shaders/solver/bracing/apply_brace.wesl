// For each squeezed body: gives it its new brace. Its neighbours have all seen the old one.

import package::buffers::read::{parameters, squeezes};
import package::buffers::write::{adjacencies, motions, solver_bodies};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;
import package::solver::bracing::need::coming_substep;
import package::solver::records::Mass;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= squeezes[coming_substep()].count {
        return;
    }
    let sorted_index = adjacencies[item(thread)].lists.squeezed;
    let brace = adjacencies[sorted_index].next_brace;
    if brace == adjacencies[sorted_index].brace {
        return;
    }
    let ratio = adjacencies[sorted_index].brace / brace;
    adjacencies[sorted_index].brace = brace;

    let motion = motions[sorted_index];
    let free_linear = motion.free_linear + parameters.gravity * ((ratio - 1.0) * parameters.substep * motion.gravity_scale);
    motions[sorted_index].free_linear = free_linear;
    motions[sorted_index].gravity_scale = ratio * motion.gravity_scale;

    var velocity = solver_bodies[sorted_index].velocity;
    velocity.linear = free_linear + ratio * (velocity.linear - motion.free_linear);
    velocity.angular = motion.free_angular + ratio * (velocity.angular - motion.free_angular);
    velocity.split_inverse_mass *= ratio;
    solver_bodies[sorted_index].velocity = velocity;
    let mass = solver_bodies[sorted_index].mass;
    solver_bodies[sorted_index].mass = Mass(ratio * mass.diagonal, ratio * mass.inverse_mass, ratio * mass.products, mass.contacts);
}
