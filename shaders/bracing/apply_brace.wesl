// For each squeezed body: gives it its new brace. Its neighbours have all seen the old one.

import package::bracing::need::coming_substep;
import package::buffers::read::{parameters, squeezes};
import package::buffers::write::{motions, ranges, solver_bodies};
import package::common::maths::item;
import package::common::records::Mass;
import package::constants::WORKGROUP;
import package::dialects::portable::Thread;
import package::solver::set_body::{set_mass, set_velocity};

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

    let motion = motions[place];
    let free_linear = motion.free_linear + parameters.gravity * ((ratio - 1.0) * parameters.substep * motion.gravity_scale);
    motions[place].free_linear = free_linear;
    motions[place].gravity_scale = ratio * motion.gravity_scale;

    var body = solver_bodies[place];
    body.velocity.linear = free_linear + ratio * (body.velocity.linear - motion.free_linear);
    body.velocity.angular = motion.free_angular + ratio * (body.velocity.angular - motion.free_angular);
    body.velocity.shared_inverse_mass *= ratio;
    set_velocity(place, body.velocity);
    set_mass(place, Mass(ratio * body.mass.diagonal, ratio * body.mass.inverse_mass, ratio * body.mass.products, body.mass.contacts));
}
