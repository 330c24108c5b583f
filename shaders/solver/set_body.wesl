// Changes a body's velocities between the sweeps.

import package::buffers::read::parameters;
import package::buffers::write::{motions, solver_bodies};
import package::common::maths::inverse_inertia_of;

// Adds to its velocities, and to its free ones.
fn speed_up(place: u32, linear: vec3<f32>, angular: vec3<f32>) {
    motions[place].free_linear += linear;
    motions[place].free_angular += angular;
    solver_bodies[place].velocity.linear += linear;
    solver_bodies[place].velocity.angular += angular;
}

// Adds what a force and a torque give in a substep.
fn accelerate(place: u32, force: vec3<f32>, torque: vec3<f32>) {
    let mass = solver_bodies[place].mass;
    speed_up(place, force * (mass.inverse_mass * parameters.substep), inverse_inertia_of(mass) * (torque * parameters.substep));
}
