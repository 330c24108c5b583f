// For each contact's report: adds the impulse of the substep that has just ended, or with `IMPACT` of the round.

import package::buffers::read::{ball_impulses, ball_kicks, plan};
import package::buffers::write::reports;
import package::common::ball_pairs::ball_pair_at;
import package::common::maths::{has, unpacked};
import package::common::threads::{Thread, item};
import package::common::wrenches::{roll_of, wrench_at};
import package::constants::{EDGE_MANIFOLD, REPORT_CONTACT, REPORT_HIT, REPORT_HITTING, RESISTS_ROLLING, WORKGROUP};
import package::effort::pace::{effort_of_slots, take_substep};
import package::solver::graph::edges::contact_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.reports.count || !has(reports[index].kind, REPORT_CONTACT | REPORT_HITTING) || !take_substep(effort_of_slots(reports[index].slots)) {
        return;
    }
    let edge = reports[index].edge;
    var impulse: vec3<f32>;
    if has(edge, EDGE_MANIFOLD) {
        let wrench = wrench_at(contact_of(edge), 0u);
        impulse = wrench[0];
        // A contact that does not fire has no torques.
        if any(impulse != vec3(0.0)) {
            reports[index].first_torque += wrench[1];
            reports[index].second_torque += wrench_at(contact_of(edge), 1u)[1];
        }
    } else {
        @if(IMPACT) let found = unpacked(ball_kicks[contact_of(edge)]);
        @else let found = ball_impulses[contact_of(edge)].impulse;
        impulse = found;
        @if(!IMPACT) if has(ball_pair_at(contact_of(edge)).traits, RESISTS_ROLLING) {
            reports[index].first_torque += roll_of(contact_of(edge)).torque;
        }
    }
    @if(IMPACT) if has(reports[index].kind, REPORT_HIT) {
        reports[index].impact_impulse += dot(impulse, reports[index].normal);
        return;
    }
    reports[index].impulse += impulse;
}
