// What a manifold hands to the gather: three vectors in world axes, the impulse on the first body and the angular
// impulse on each.

import package::buffers::read::parameters;
import package::buffers::write::wrenches;
import package::common::contacts::wrench_at;
import package::common::maths::{basis_of, packed, sum};
import package::common::records::{Manifold, Packed, Points};

// The push and the two tilting torques that the points' impulses add up to.
fn total_of(at: Points, normal: vec4<f32>) -> vec3<f32> {
    return vec3(sum(normal), dot(normal, at.v), -dot(normal, at.u));
}

// `normal` and `friction` are as in `Impulses`.
fn write_wrench(index: u32, manifold: Manifold, at: Points, normal: vec4<f32>, friction: vec3<f32>) {
    let basis = basis_of(manifold.normal);
    let total = total_of(at, normal);
    let push = vec3(friction.xy, total.x);
    let twist = vec3(total.yz, friction.z);
    wrenches[3u * index] = packed(basis * push);
    wrenches[3u * index + 1u] = packed(basis * (cross(manifold.first_arm, push) + twist));
    wrenches[3u * index + 2u] = packed(basis * -(cross(manifold.second_arm, push) + twist));
}

// Impacts and nudges leave theirs there too.
fn clear_wrench(index: u32) {
    wrenches[3u * index] = Packed();
    wrenches[3u * index + 1u] = Packed();
    wrenches[3u * index + 2u] = Packed();
}

// `contact` is as for `roll_of`.
fn set_rolling_torque(contact: u32, torque: vec3<f32>) {
    wrenches[parameters.rolls + 2u * contact] = packed(torque);
}

// `roll` has the torque in the manifold's axes.
fn add_roll(index: u32, normal: vec3<f32>, roll: vec4<f32>) {
    set_rolling_torque(parameters.ball_capacity + index, roll.xyz);
    let torque = basis_of(normal) * roll.xyz;
    wrenches[3u * index + 1u] = packed(wrench_at(3u * index + 1u) + torque);
    wrenches[3u * index + 2u] = packed(wrench_at(3u * index + 2u) - torque);
}
