// Writes `solver_bodies`, and the copy that `swept.wesl` reads.

import package::buffers::write::{motions, solver_bodies, swept_bodies};
import package::common::records::{Mass, Velocity};
import package::common::texels::{spot_of, texel_of};

fn set_swept_texel(place: u32, part: u32, value: vec4<f32>) {
    let spot = spot_of(place, 3u);
    textureStore(swept_bodies, texel_of(spot, part), spot.layer, bitcast<vec4<u32>>(value));
}

fn set_swept_velocity(place: u32, velocity: Velocity) {
    set_swept_texel(place, 0u, vec4(velocity.linear, velocity.shared_inverse_mass));
    set_swept_texel(place, 1u, vec4(velocity.angular, velocity.size));
}

fn set_velocity(place: u32, velocity: Velocity) {
    solver_bodies[place].velocity = velocity;
    set_swept_velocity(place, velocity);
}

fn set_mass(place: u32, mass: Mass) {
    solver_bodies[place].mass = mass;
    set_swept_texel(place, 2u, vec4(mass.inverse_mass, mass.diagonal.x, mass.contacts, 0.0));
}

// Adds to the body's velocities, and to its free ones.
fn speed_up(place: u32, linear: vec3<f32>, angular: vec3<f32>) {
    motions[place].free_linear += linear;
    motions[place].free_angular += angular;
    let before = solver_bodies[place].velocity;
    set_velocity(place, Velocity(before.linear + linear, before.shared_inverse_mass, before.angular + angular, before.size));
}
