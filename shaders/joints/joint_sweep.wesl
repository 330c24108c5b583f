// For each joint: one Jacobi update of its impulses. The locked directions are solved together and exactly, since an
// arm much longer than its body couples them tightly. The work is done in axes whose third is the joint's.

import package::buffers::read::{iteration, joints, parameters, solver_bodies};
import package::buffers::write::joint_rows;
import package::common::maths::{basis_of, inverse_inertia_of, item};
import package::common::records::Mass;
import package::constants::{JOINT_FIXED, WORKGROUP};
import package::joints::joint::{is_sliding, locks_of, takes_part, write_joint_wrench};
import package::joints::records::{Joint, JointRows};

// K, as the linear rates from a force, the linear rates from a torque, and the angular rates from a torque.
struct Blocks {
    linear: mat3x3<f32>,
    mixed: mat3x3<f32>,
    angular: mat3x3<f32>,
}

fn diagonal(values: vec3<f32>) -> mat3x3<f32> {
    return mat3x3(values.x, 0.0, 0.0, 0.0, values.y, 0.0, 0.0, 0.0, values.z);
}

fn blocks_of(mass: Mass, basis: mat3x3<f32>, arm: vec3<f32>) -> Blocks {
    let spin = (transpose(basis) * inverse_inertia_of(mass) * basis) * mass.contacts;
    let mixed = mat3x3(cross(spin[0], arm), cross(spin[1], arm), cross(spin[2], arm));
    let from_force = transpose(mixed);
    let linear = mat3x3(cross(from_force[0], arm), cross(from_force[1], arm), cross(from_force[2], arm));
    return Blocks(linear + diagonal(vec3(mass.inverse_mass * mass.contacts)), mixed, spin);
}

// The inverse of a symmetric matrix within its locked directions, and zero outside them.
fn locked_inverse(matrix: mat3x3<f32>, locks: vec3<f32>) -> mat3x3<f32> {
    // Scaled to ones on the diagonal, nothing overflows. The small addition covers rounding.
    let scales = diagonal(locks * inverseSqrt(max(vec3(matrix[0].x, matrix[1].y, matrix[2].z), vec3(1e-35))));
    let unit = scales * matrix * scales + diagonal(1.000002 - locks);
    let adjugate = mat3x3(cross(unit[1], unit[2]), cross(unit[2], unit[0]), cross(unit[0], unit[1]));
    return scales * (adjugate * (1.0 / max(dot(unit[0], adjugate[0]), 1e-12))) * scales;
}

// `inverse` has the inverses of the angular block and of what that leaves of the linear one.
fn solve(inverse: Blocks, rates: mat2x3<f32>) -> mat2x3<f32> {
    let force = inverse.linear * (rates[0] - inverse.mixed * (inverse.angular * rates[1]));
    return mat2x3(force, inverse.angular * (rates[1] - force * inverse.mixed));
}

fn product(one: mat2x3<f32>, other: mat2x3<f32>) -> f32 {
    return dot(one[0], other[0]) + dot(one[1], other[1]);
}

// A limit may be reached within the substep and no more, and is got back to a fraction at a time.
fn limit_bias(room: f32) -> f32 {
    return room * select(parameters.recovery, 1.0 / parameters.substep, room > 0.0);
}

// The impulses of the limits, the motor and the spring. `rate` has the sweep's weight, and `response` is K.
fn solve_axial(joint: Joint, rows: JointRows, rate: f32, response: f32) -> vec3<f32> {
    let h = parameters.substep;
    let weight = iteration.weight;
    var impulses = rows.axial;
    // A soft spring is taken at the present position, which keeps its energy, and a stiff one at the next.
    let stiffness = joint.spring.x;
    let drag = h * (min(1.0, stiffness * h * h * response) * h * stiffness + joint.spring.y);
    impulses.z -= (weight * (impulses.z + h * stiffness * rows.coordinate) + drag * rate) / (1.0 + drag * response);
    var remaining = rate + response * (impulses.z - rows.axial.z);

    impulses.y = clamp(impulses.y - (remaining - weight * joint.motor.x) / response, -h * joint.motor.y, h * joint.motor.y);
    remaining += response * (impulses.y - rows.axial.y);

    let soft = remaining + weight * (rows.axial_drift + parameters.compliance * response * impulses.x);
    let biases = vec2(limit_bias(rows.coordinate - joint.limits.x), -limit_bias(joint.limits.y - rows.coordinate));
    let wanted = impulses.x - (soft + weight * biases) / (response * (1.0 + parameters.compliance));
    impulses.x = max(wanted.x, 0.0) + min(wanted.y, 0.0);
    return impulses;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if !takes_part(index) {
        return;
    }
    let joint = joints[index];
    var rows = joint_rows[index];
    let basis = basis_of(rows.axis);
    let one = blocks_of(solver_bodies[rows.first].mass, basis, rows.first_arm * basis);
    let other = blocks_of(solver_bodies[rows.second].mass, basis, rows.second_arm * basis);
    let k = Blocks(one.linear + other.linear, one.mixed + other.mixed, one.angular + other.angular);
    let locks = locks_of(joint.kind);
    let angular_inverse = locked_inverse(k.angular, locks[1]);
    let inverse = Blocks(locked_inverse(k.linear - k.mixed * angular_inverse * transpose(k.mixed), locks[0]), k.mixed, angular_inverse);

    let first = solver_bodies[rows.first].velocity;
    let second = solver_bodies[rows.second].velocity;
    let linear_rate = first.linear + cross(first.angular, rows.first_arm) - second.linear - cross(second.angular, rows.second_arm);
    let rates = transpose(basis) * mat2x3(linear_rate, first.angular - second.angular);
    let residual = rates + transpose(basis) * mat2x3(rows.linear_bias, rows.angular_bias);
    let held = transpose(basis) * mat2x3(rows.linear, rows.angular);
    var change = (solve(inverse, residual) + held * parameters.compliance) * (-iteration.weight / (1.0 + parameters.compliance));

    if joint.kind != JOINT_FIXED {
        // The coordinate's row, with the locked directions giving way no more than their softness lets them.
        let sliding = f32(is_sliding(joint.kind));
        let row = mat2x3(vec3(0.0, 0.0, sliding), vec3(0.0, 0.0, 1.0 - sliding));
        let column = mat2x3(k.linear * row[0] + k.mixed * row[1], row[0] * k.mixed + k.angular * row[1]);
        let reaction = solve(inverse, column) * (1.0 / (1.0 + parameters.compliance));
        let response = max(product(row, column) - product(column, reaction), 1e-6 * product(row, column));
        let axial = solve_axial(joint, rows, iteration.weight * product(row, rates) + product(column, change), response);
        change -= reaction * dot(axial - rows.axial, vec3(1.0));
        rows.axial = axial;
    }
    rows.linear += basis * change[0];
    rows.angular += basis * change[1];
    joint_rows[index].linear = rows.linear;
    joint_rows[index].angular = rows.angular;
    joint_rows[index].axial = rows.axial;
    write_joint_wrench(index, joint.kind, rows);
}
