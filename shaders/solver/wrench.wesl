// What a manifold hands to the gather: three vectors in world axes, the impulse on the first body and the angular
// impulse on each.

import package::buffers::read::parameters;
import package::buffers::write::wrenches;
import package::common::maths::{basis_of, sum};
import package::common::records::Manifold;

// `normal` and `friction` are as in `Impulses`.
fn write_wrench(index: u32, manifold: Manifold, u: vec4<f32>, v: vec4<f32>, normal: vec4<f32>, friction: vec3<f32>) {
    let basis = basis_of(manifold.normal);
    let push = vec3(friction.xy, sum(normal));
    let twist = vec3(dot(normal, v), -dot(normal, u), friction.z);
    wrenches[3u * index] = vec4(basis * push, 0.0);
    wrenches[3u * index + 1u] = vec4(basis * (cross(manifold.first_arm, push) + twist), 0.0);
    wrenches[3u * index + 2u] = vec4(basis * -(cross(manifold.second_arm, push) + twist), 0.0);
}

// `roll` is the torque in the manifold's axes, and the greatest torque for each unit of normal impulse.
fn add_roll(index: u32, normal: vec3<f32>, roll: vec4<f32>) {
    wrenches[parameters.rolls + parameters.ball_capacity + index] = roll;
    let torque = vec4(basis_of(normal) * roll.xyz, 0.0);
    wrenches[3u * index + 1u] += torque;
    wrenches[3u * index + 2u] -= torque;
}
