// For each iterative joint, after the substeps: notes how far its load pulls it apart, as a contact's overlap is noted.

import package::buffers::atomics::adjacencies;
import package::buffers::read::{joint_rows, joints, solver_bodies};
import package::common::maths::{inverse_inertia_of, magnitude, unit_or};
import package::common::spatial::{impulse_from, motion_at};
import package::common::threads::{Thread, item};
import package::constants::{JOINT_DRIVEN, WORKGROUP};
import package::effort::pace::{effort_of_bodies, pace, take_pace};
import package::joints::joint::{direction_of, is_iterative, mask_of, own_axes, takes_part};

// What an impulse at the end of `arm` gives that point, with the part of the body's mass that a joint meets.
fn yield_of(sorted_index: u32, impulse: mat2x3<f32>, arm: vec3<f32>) -> mat2x3<f32> {
    let mass = solver_bodies[sorted_index].mass;
    return motion_at(mat2x3(impulse[0] * mass.inverse_mass, inverse_inertia_of(mass) * impulse_from(impulse, arm)[1]), arm) * mass.contacts;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if !takes_part(index) || !is_iterative(joint_rows[index].traits) {
        return;
    }
    let rows = joint_rows[index];
    let pair = vec2(rows.first, rows.second);
    take_pace(effort_of_bodies(pair));
    // Springs and motors are meant to give way.
    var held = mat2x3(rows.linear, rows.angular);
    for (var bits = rows.traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let direction = own_axes(rows.axis, rows.side) * mask_of(1u << direction_of(rows.kind, firstTrailingBit(bits)));
        held += direction * joint_rows[index].drive_rows[firstTrailingBit(bits)].impulses.x;
    }
    let gap = (yield_of(pair.x, held, rows.first_arm) + yield_of(pair.y, held, rows.second_arm)) * (pace.compliance / pace.recovery);

    let moves = vec2(adjacencies[pair.x].effort, adjacencies[pair.y].effort) != vec2(0u);
    let sizes = vec2(solver_bodies[pair.x].velocity.size, solver_bodies[pair.y].velocity.size);
    let reaches = select(vec2(0.0), max(vec2(magnitude(joints[index].first_anchor), magnitude(joints[index].second_anchor)), sizes), moves);
    let span = max(2.0 * max(reaches.x, reaches.y), joints[index].length);
    let share = max(dot(gap[0], unit_or(held[0], vec3(0.0))) / span, dot(gap[1], unit_or(held[1], vec3(0.0))));
    let own = select(pair.y, pair.x, moves.x);
    atomicMax(&adjacencies[own].strain.explained, bitcast<u32>(max(share, 0.0)) & 0x7fffffffu);
    atomicMax(&adjacencies[own].strain.lasting, bitcast<u32>(max(share, 0.0)) & 0x7fffffffu);
}
