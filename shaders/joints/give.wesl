// How far an iterative joint gives way under its load, and how it comes back.

import package::buffers::read::{joint_rows, joints, solver_bodies};
import package::common::maths::{inverse_inertia_of, magnitude, unit_or};
import package::common::spatial::{impulse_from, motion_at};
import package::constants::JOINT_DRIVEN;
import package::effort::pace::pace;
import package::joints::joint::{direction_of, mask_of};
import package::tuning::STRETCH_RECOVERY;

// What an impulse at the end of `arm` gives that point, with the part of the body's mass that a joint meets.
fn yield_of(sorted_index: u32, impulse: mat2x3<f32>, arm: vec3<f32>) -> mat2x3<f32> {
    let mass = solver_bodies[sorted_index].mass;
    return motion_at(mat2x3(impulse[0] * mass.inverse_mass, inverse_inertia_of(mass) * impulse_from(impulse, arm)[1]), arm) * mass.contacts;
}

// The gap, m, and the turn, rad, that the load on its locked directions and its limits explains. Springs and motors are
// meant to give way.
fn give_of(index: u32, arms: mat2x3<f32>, axes: mat3x3<f32>) -> vec2<f32> {
    var held = mat2x3(joint_rows[index].linear, joint_rows[index].angular);
    for (var bits = joint_rows[index].traits & JOINT_DRIVEN; bits != 0u; bits &= bits - 1u) {
        let coordinate = firstTrailingBit(bits);
        held += axes * mask_of(1u << direction_of(joint_rows[index].kind, coordinate)) * joint_rows[index].drive_rows[coordinate].impulses.x;
    }
    let gap = yield_of(joint_rows[index].first, held, arms[0]) + yield_of(joint_rows[index].second, held, arms[1]);
    let along = vec2(dot(gap[0], unit_or(held[0], vec3(0.0))), dot(gap[1], unit_or(held[1], vec3(0.0))));
    return max(along, vec2(0.0)) * (pace.compliance / pace.recovery);
}

// The length that its gap is measured against, m.
fn span_of(index: u32) -> f32 {
    let pair = array(solver_bodies[joint_rows[index].first], solver_bodies[joint_rows[index].second]);
    let anchors = vec2(magnitude(joints[index].first_anchor), magnitude(joints[index].second_anchor));
    let moves = vec2(pair[0].mass.inverse_mass, pair[1].mass.inverse_mass) > vec2(0.0);
    let reaches = select(vec2(0.0), max(anchors, vec2(pair[0].velocity.size, pair[1].velocity.size)), moves);
    return max(2.0 * max(reaches.x, reaches.y), joints[index].length);
}

// The share of an error that is acted on. If all were, more effort would put energy into a joint that is stretched.
fn eased(error: f32, give: f32) -> f32 {
    return select(1.0, mix(give / error, 1.0, STRETCH_RECOVERY), error > give);
}
