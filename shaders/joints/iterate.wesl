// For each joint that is in no tree: one Jacobi update of its impulses. The locked directions are solved
// together and exactly, since an arm much longer than its body couples them tightly. The work is done in the joint's
// axes.

import package::buffers::read::{iteration, solver_bodies};
import package::buffers::write::joint_rows;
import package::common::maths::{inverse_inertia_of, packed, unpacked};
import package::common::spatial::{Blocks, added, diagonal, in_axes, mobility_at, motion_at, scaled, times};
import package::common::threads::{Thread, item};
import package::constants::{JOINT_DRIVEN, WORKGROUP};
import package::effort::pace::{effort_of_bodies, pace, take_substep};
import package::joints::joint::{
    direction_of, is_iterative, is_pivot, locked_bits, mask_of, own_axes, product, takes_part, write_joint_wrench,
};
import package::joints::records::DriveRow;
import package::solver::records::Mass;

// What one body adds to K.
fn blocks_at(mass: Mass, arm: vec3<f32>) -> Blocks {
    return scaled(mobility_at(Blocks(diagonal(vec3(mass.inverse_mass)), mat3x3<f32>(), inverse_inertia_of(mass)), arm), mass.contacts);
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

// The impulses of the limits, the motor and the spring. `rate` has the iteration's weight, and `k` is K.
fn solve_axial(drive_row: DriveRow, rate: f32, k: f32) -> vec3<f32> {
    let weight = iteration.weight;
    let before = unpacked(drive_row.impulses);
    let spring = clamp(before.z - (weight * (before.z - drive_row.push) + drive_row.drag * rate) / (1.0 + drive_row.drag * k), -drive_row.cap, drive_row.cap);
    var remaining = rate + k * (spring - before.z);

    let motor = clamp(before.y - (remaining - weight * drive_row.speed) / k, -drive_row.strength, drive_row.strength);
    remaining += k * (motor - before.y);

    let soft = remaining + weight * pace.compliance * k * before.x;
    let wanted = before.x - (soft - weight * vec2(drive_row.least, drive_row.most)) / (k * (1.0 + pace.compliance));
    return vec3(max(wanted.x, 0.0) + min(wanted.y, 0.0), motor, spring);
}

// The change in an impulse that is `held` now, and that `stopping` would leave with no rate.
fn softened(stopping: vec3<f32>, held: vec3<f32>) -> vec3<f32> {
    return (stopping + held * pace.compliance) * (-iteration.weight / (1.0 + pace.compliance));
}

// Gives the whole impulse on the first body.
fn iterate_joint(index: u32, in_world: Blocks, motion: mat2x3<f32>) -> mat2x3<f32> {
    let rows = joint_rows[index];
    let axes = own_axes(rows.axis, rows.side);
    let k = in_axes(in_world, axes);
    let locks = mask_of(locked_bits(rows.kind));
    let angular_inverse = locked_inverse(k.angular, locks[1]);
    let inverse = Blocks(locked_inverse(k.linear - k.mixed * angular_inverse * transpose(k.mixed), locks[0]), k.mixed, angular_inverse);

    let rates = transpose(axes) * motion;
    let residual = rates + transpose(axes) * mat2x3(rows.linear_bias, rows.angular_bias);
    let held = transpose(axes) * mat2x3(rows.linear, rows.angular);
    let stopping = solve(inverse, residual);
    var change = mat2x3(softened(stopping[0], held[0]), softened(stopping[1], held[1]));

    // Each coordinate's row, with the locked directions giving way no more than their softness lets them.
    var driven = mat2x3<f32>();
    var axial = mat2x3<f32>();
    for (var bits = rows.traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        let drive_row = joint_rows[index].drive_rows[coordinate];
        let row = mask_of(1u << direction_of(rows.kind, coordinate));
        let column = times(k, row);
        let reaction = solve(inverse, column) * (1.0 / (1.0 + pace.compliance));
        let k = max(product(row, column) - product(column, reaction), 1e-6 * product(row, column));
        let impulses = solve_axial(drive_row, iteration.weight * product(row, rates) + product(column, change + driven), k);
        let gain = dot(impulses - unpacked(drive_row.impulses), vec3(1.0));
        change -= reaction * gain;
        driven += row * gain;
        axial += row * dot(impulses, vec3(1.0));
        joint_rows[index].drive_rows[coordinate].impulses = packed(impulses);
    }
    let locked = mat2x3(rows.linear, rows.angular) + axes * change;
    joint_rows[index].linear = locked[0];
    joint_rows[index].angular = locked[1];
    return locked + axes * axial;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) || !is_iterative(joint_rows[index].traits) {
        return;
    }
    let sorted_indices = vec2(joint_rows[index].first, joint_rows[index].second);
    if !take_substep(effort_of_bodies(sorted_indices)) {
        return;
    }
    let arms = mat2x3(joint_rows[index].first_arm, joint_rows[index].second_arm);
    let first = solver_bodies[sorted_indices.x];
    let second = solver_bodies[sorted_indices.y];
    let k = added(blocks_at(first.mass, arms[0]), blocks_at(second.mass, arms[1]));
    let motion = motion_at(mat2x3(first.velocity.linear, first.velocity.angular), arms[0]) - motion_at(mat2x3(second.velocity.linear, second.velocity.angular), arms[1]);
    if is_pivot(joint_rows[index].kind, joint_rows[index].traits) {
        let held = joint_rows[index].linear;
        let linear = held + softened(locked_inverse(k.linear, vec3(1.0)) * (motion[0] + joint_rows[index].linear_bias), held);
        joint_rows[index].linear = linear;
        write_joint_wrench(index, arms, mat2x3(linear, vec3(0.0)));
    } else {
        write_joint_wrench(index, arms, iterate_joint(index, k, motion));
    }
}
