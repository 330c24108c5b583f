// Changes a body's velocities between the iterations.

import package::buffers::write::{motions, solver_bodies};
import package::common::maths::inverse_inertia_of;
import package::effort::pace::pace;

// Adds to its velocities, and to its free ones.
fn speed_up(sorted_index: u32, linear: vec3<f32>, angular: vec3<f32>) {
    motions[sorted_index].free_linear += linear;
    motions[sorted_index].free_angular += angular;
    solver_bodies[sorted_index].velocity.linear += linear;
    solver_bodies[sorted_index].velocity.angular += angular;
}

// Adds what a force and a torque give in a substep.
fn accelerate(sorted_index: u32, force: vec3<f32>, torque: vec3<f32>) {
    let mass = solver_bodies[sorted_index].mass;
    speed_up(sorted_index, force * (mass.inverse_mass * pace.substep), inverse_inertia_of(mass) * (torque * pace.substep));
}
