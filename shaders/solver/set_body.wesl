// Writes `solver_bodies`, and the copy that `swept.wesl` reads.

import package::buffers::read::parameters;
import package::buffers::write::{solver_bodies, swept_bodies};
import package::common::maths::inverse_inertia_of;
import package::common::records::{Mass, Motion, Velocity};
import package::common::words::as_quad;
import package::solver::mass::mass_at;
import package::solver::motion::motion_of;
import package::solver::set_motion::set_motion;
import package::solver::swept::swept_spot;

fn set_swept_texel(place: u32, part: u32, value: vec4<f32>) {
    let spot = swept_spot(place, part);
    textureStore(swept_bodies, spot.texel, spot.layer, bitcast<vec4<u32>>(value));
}

// No sweep reads a dynamic body that has no links, so its copy may go stale.
fn is_swept_body(place: u32, shared_inverse_mass: f32) -> bool {
    return shared_inverse_mass != 0.0 || mass_at(place).inverse_mass == 0.0;
}

fn set_swept_velocity(place: u32, velocity: Velocity) {
    set_swept_texel(place, 0u, vec4(velocity.linear, velocity.shared_inverse_mass));
    set_swept_texel(place, 1u, vec4(velocity.angular, velocity.size));
}

fn set_velocity(place: u32, velocity: Velocity) {
    solver_bodies[place].velocity = velocity;
    set_swept_velocity(place, velocity);
}

// The copy's other half must be up to date.
fn set_spin(place: u32, spin: vec3<f32>) {
    solver_bodies[place].velocity.angular = spin;
    if is_swept_body(place, solver_bodies[place].velocity.shared_inverse_mass) {
        set_swept_texel(place, 1u, vec4(spin, solver_bodies[place].velocity.size));
    }
}

// `node` is as in `SweptBody`.
fn set_swept_mass(place: u32, mass: Mass, node: f32) {
    set_swept_texel(place, 2u, vec4(mass.inverse_mass, mass.diagonal.x, mass.contacts, node));
}

// It leaves the copy as it was.
fn set_solver_mass(place: u32, mass: Mass) {
    solver_bodies[place].mass = array(as_quad(vec4(mass.diagonal, mass.inverse_mass)), as_quad(vec4(mass.products, mass.contacts)));
}

fn set_mass(place: u32, mass: Mass) {
    set_solver_mass(place, mass);
    set_swept_mass(place, mass, 0.0);
}

// Adds to the body's velocities, and to its free ones.
fn speed_up(place: u32, linear: vec3<f32>, angular: vec3<f32>) {
    let motion = motion_of(place);
    set_motion(place, Motion(motion.free_linear + linear, motion.gravity_scale, motion.free_angular + angular, motion.material));
    let before = solver_bodies[place].velocity;
    set_velocity(place, Velocity(before.linear + linear, before.shared_inverse_mass, before.angular + angular, before.size));
}

// Adds what a force and a torque give in a substep.
fn accelerate(place: u32, force: vec3<f32>, torque: vec3<f32>) {
    let mass = mass_at(place);
    speed_up(place, force * (mass.inverse_mass * parameters.substep), inverse_inertia_of(mass) * (torque * parameters.substep));
}
