// For each report of a hit, at the start of a substep: whether its contact is closing, and how fast it will meet.

import package::buffers::read::{iteration, motions, parameters, plan, solver_bodies, states};
import package::buffers::write::reports;
import package::common::ball_pairs::ball_bodies;
import package::common::manifolds::{manifold_at, points_of};
import package::common::maths::{basis_of, greatest_of_four, has, position_of, sum};
import package::common::threads::{Thread, item};
import package::constants::{EDGE_MANIFOLD, REPORT_EARLY, REPORT_HIT, REPORT_HITTING, WORKGROUP};
import package::effort::pace::{effort_of_slots, pace, progress_of, take_substep};
import package::solver::contacts::effective_mass::{ball_gap_of, gaps_of, point_rows, rates_of};
import package::solver::graph::edges::contact_of;
import package::tuning::{HIT_ONSET, HIT_TAIL, NO_POINT};

// A contact's points, one in each component.
struct PairKind {
    sorted_indices: vec2<u32>,
    gaps: vec4<f32>,
    // By the velocities that the last substep ended with.
    speeds: vec4<f32>,
    // From the first body's centre.
    arms: mat4x3<f32>,
}

fn fall_of(sorted_index: u32) -> vec3<f32> {
    return parameters.gravity * (pace.substep * motions[sorted_index].gravity_scale);
}

fn last_motion(sorted_index: u32) -> mat2x3<f32> {
    return mat2x3(motions[sorted_index].free_linear - fall_of(sorted_index), motions[sorted_index].free_angular);
}

// What gravity gives a body in a substep, unless it rests on something.
fn gain_of(sorted_index: u32) -> vec3<f32> {
    return select(vec3(0.0), fall_of(sorted_index), length(last_motion(sorted_index)[0]) > HIT_ONSET * pace.fall);
}

fn closing_of(edge: u32, normal: vec3<f32>) -> PairKind {
    let index = contact_of(edge);
    if has(edge, EDGE_MANIFOLD) {
        let manifold = manifold_at(index);
        let at = points_of(index);
        let gaps = gaps_of(index, manifold, at, motions[manifold.first].progress, progress_of(manifold.second));
        let rates = rates_of(manifold, last_motion(manifold.first), last_motion(manifold.second)).normal * point_rows(at);
        let arms = transpose(mat3x4(at.u + manifold.first_arm.x, at.v + manifold.first_arm.y, vec4(manifold.first_arm.z)));
        return PairKind(vec2(manifold.first, manifold.second), gaps, -rates, basis_of(normal) * arms);
    }
    let pair = ball_bodies(index);
    let gap = ball_gap_of(index, pair, normal);
    let arm = -solver_bodies[pair.x].velocity.size * normal;
    let speed = dot(normal, last_motion(pair.y)[0] - last_motion(pair.x)[0]);
    return PairKind(pair, vec4(gap, vec3(NO_POINT)), vec4(speed), mat4x3(arm, arm, arm, arm));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.reports.count || !has(reports[index].kind, REPORT_HIT) || !take_substep(effort_of_slots(reports[index].slots)) {
        return;
    }
    let h = pace.substep;
    let report = reports[index];
    let closing = closing_of(report.edge, report.normal);
    let pull = dot(report.normal, gain_of(closing.sorted_indices.y) - gain_of(closing.sorted_indices.x));
    let gaps = max(closing.gaps, vec4(0.0));
    let slowest = select(HIT_ONSET * pace.fall, HIT_TAIL * report.speed, has(report.kind, REPORT_HITTING));
    let hits = (gaps < h * (closing.speeds + pull)) & (closing.speeds > vec4(slowest));
    reports[index].kind = (report.kind & ~REPORT_HITTING) | select(0u, REPORT_HITTING | select(0u, REPORT_EARLY, iteration.index == 0u), any(hits));
    if !any(hits) {
        return;
    }
    // At the start of the substep a falling body is half a substep faster, and it still has its gap to fall through.
    let present = closing.speeds + 0.5 * pull;
    let meeting = select(vec4(0.0), sqrt(max(present * present + gaps * (2.0 * pull / h), vec4(0.0))), hits);
    let speed = greatest_of_four(meeting);
    if speed > report.speed {
        let weights = meeting / sum(meeting);
        let arm = closing.arms * weights - report.normal * dot(select(vec4(0.0), gaps, hits), weights);
        let fastest = select(vec4(0.0), closing.speeds, hits);
        reports[index].speed = speed;
        reports[index].point = position_of(states[report.slots.x]) + motions[closing.sorted_indices.x].progress.translation + arm;
        reports[index].fallen = greatest_of_four(fastest) + pull - speed;
    } else {
        reports[index].fallen += pull;
    }
}
