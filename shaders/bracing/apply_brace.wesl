// For each squeezed body: gives it its new brace. Its neighbours have all seen the old one.

import package::bracing::need::coming_substep;
import package::buffers::read::{parameters, squeezes};
import package::buffers::write::{ranges, solver_bodies};
import package::common::maths::item;
import package::common::records::Mass;
import package::constants::WORKGROUP;
import package::dialects::portable::Thread;
import package::solver::mass::mass_at;
import package::solver::motion::motion_of;
import package::solver::set_body::{set_mass, set_velocity};
import package::solver::set_motion::set_linear_half;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if item(thread) >= squeezes[coming_substep()].w {
        return;
    }
    let place = ranges[item(thread)].shortlisted;
    let brace = bitcast<f32>(ranges[place].tally);
    ranges[place].tally = 0u;
    if brace == ranges[place].brace {
        return;
    }
    let ratio = ranges[place].brace / brace;
    ranges[place].brace = brace;

    let motion = motion_of(place);
    let free_linear = motion.free_linear + parameters.gravity * ((ratio - 1.0) * parameters.substep * motion.gravity_scale);
    set_linear_half(place, free_linear, ratio * motion.gravity_scale);

    var velocity = solver_bodies[place].velocity;
    velocity.linear = free_linear + ratio * (velocity.linear - motion.free_linear);
    velocity.angular = motion.free_angular + ratio * (velocity.angular - motion.free_angular);
    velocity.shared_inverse_mass *= ratio;
    set_velocity(place, velocity);
    let mass = mass_at(place);
    set_mass(place, Mass(ratio * mass.diagonal, ratio * mass.inverse_mass, ratio * mass.products, mass.contacts));
}
