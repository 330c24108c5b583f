// What a manifold hands to the gathers, from its impulses.

import package::common::maths::{basis_of, sum};
import package::common::set_wrenches::{set_roll, set_wrench};
import package::common::wrenches::{Roll, number_of_manifold, wrench_at};
import package::narrowphase::records::{Manifold, Points};

// The push and the two tilting torques that the points' impulses add up to.
fn total_of(at: Points, normal: vec4<f32>) -> vec3<f32> {
    return vec3(sum(normal), dot(normal, at.v), -dot(normal, at.u));
}

// `normal` and `friction` are its impulses in its own axes.
fn write_wrench(index: u32, manifold: Manifold, at: Points, normal: vec4<f32>, friction: vec3<f32>) {
    let basis = basis_of(manifold.normal);
    let total = total_of(at, normal);
    let push = vec3(friction.xy, total.x);
    let twist = vec3(total.yz, friction.z);
    let first = cross(manifold.first_arm, push) + twist;
    set_wrench(index, basis * push, basis * first, basis * -(cross(manifold.second_arm, push) + twist));
}

// Impacts and corrections leave theirs there too.
fn clear_wrench(index: u32) {
    set_wrench(index, vec3(0.0), vec3(0.0), vec3(0.0));
}

// `roll` has the torque in the manifold's axes.
fn add_roll(index: u32, normal: vec3<f32>, roll: Roll) {
    set_roll(number_of_manifold(index), roll);
    let torque = basis_of(normal) * roll.torque;
    let wrench = wrench_at(index, 0u);
    set_wrench(index, wrench[0], wrench[1] + torque, wrench_at(index, 1u)[1] - torque);
}
