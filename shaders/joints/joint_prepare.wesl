// For each joint, at the start of a substep: its arms, axis and errors, from where its bodies now are.

import package::buffers::read::{joints, motions, parameters, solver_bodies, states};
import package::buffers::write::joint_rows;
import package::common::maths::{
    across, angle_of, basis_of, between, compose, conjugate, item, quaternion_of, rotate, side, unit_or,
};
import package::constants::{JOINT_BALL, JOINT_DISTANCE, JOINT_HINGE, JOINT_SLIDER, WORKGROUP};
import package::joints::joint::{locks_of, takes_part, write_joint_wrench};
import package::solver::progress::progress_of;

fn masked(value: vec3<f32>, axis: vec3<f32>, locks: vec3<f32>) -> vec3<f32> {
    return locks.x * across(value, axis) + locks.z * dot(value, axis) * axis;
}

// A dynamic body with a joint is turned in every substep.
fn rotation_now(slot: u32, place: u32) -> vec4<f32> {
    return compose(quaternion_of(select(progress_of(place).turn, vec3(0.0), solver_bodies[place].velocity.shared_inverse_mass > 0.0)), states[slot].rotation);
}

// How much further than its velocity says an anchor moves in a substep, as a rate. It moves on a curve.
fn curving_of(spin: vec3<f32>, arm: vec3<f32>) -> vec3<f32> {
    let turn = parameters.substep * spin;
    return 0.5 * cross(turn, cross(spin, arm)) / (1.0 + dot(turn, turn));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let joint = joints[index];
    var rows = joint_rows[index];
    let first = motions[rows.first];
    let second = motions[rows.second];
    let first_rotation = rotation_now(joint.slots.x, rows.first);
    let second_rotation = rotation_now(joint.slots.y, rows.second);
    rows.first_arm = rotate(first_rotation, joint.first_anchor);
    let own_arm = rotate(second_rotation, joint.second_anchor);
    // Both impulses act at the first anchor, so that they keep the angular momentum.
    rows.second_arm = between(states[joint.slots.x], states[joint.slots.y]) + (progress_of(rows.first).translation - progress_of(rows.second).translation) + rows.first_arm;
    let apart = rows.second_arm - own_arm;

    let first_axes = compose(first_rotation, joint.first_axes);
    let second_axes = compose(second_rotation, joint.second_axes);
    let turned = compose(conjugate(second_axes), first_axes);
    let first_axis = rotate(first_axes, vec3(1.0, 0.0, 0.0));
    rows.axis = rotate(second_axes, vec3(1.0, 0.0, 0.0));
    let swing = cross(rows.axis, first_axis);

    let spins = mat2x3(solver_bodies[rows.first].velocity.angular, solver_bodies[rows.second].velocity.angular);
    let curving = curving_of(spins[0], rows.first_arm) - curving_of(spins[1], own_arm);
    var twisted = rotate(second_axes, 2.0 * side(turned.w) * turned.xyz);
    rows.axial_drift = 0.0;
    if joint.kind == JOINT_HINGE {
        let change = 2.0 * angle_of(turned.w, turned.x) - rows.coordinate;
        rows.coordinate += change - 6.2831853 * round(change / 6.2831853);
        twisted = swing;
    } else if joint.kind == JOINT_BALL {
        rows.coordinate = angle_of(dot(rows.axis, first_axis), length(swing));
        rows.axis = unit_or(swing, basis_of(rows.axis)[0]);
    } else if joint.kind == JOINT_DISTANCE {
        rows.coordinate = length(apart) - joint.length;
        rows.axis = unit_or(apart, rows.axis);
        let rate = first.free_linear + cross(spins[0], rows.first_arm) - second.free_linear - cross(spins[1], own_arm);
        let sideways = parameters.substep * across(rate, rows.axis);
        let stretch = dot(sideways, sideways) / max(length(apart) + length(apart + sideways), 1e-20);
        rows.axial_drift = dot(curving, rows.axis) + stretch / parameters.substep;
    } else if joint.kind == JOINT_SLIDER {
        rows.coordinate = dot(apart, rows.axis);
    }

    let locks = locks_of(joint.kind);
    rows.linear_bias = parameters.recovery * apart + curving;
    rows.angular_bias = parameters.recovery * twisted;
    rows.linear = masked(rows.linear, rows.axis, locks[0]);
    rows.angular = masked(rows.angular, rows.axis, locks[1]);
    joint_rows[index] = rows;
    write_joint_wrench(index, joint.kind, rows);
}
