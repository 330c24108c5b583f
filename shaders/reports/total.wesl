// For each contact's report: adds the impulse of the substep that has just ended, or with `IMPACT` of the round.

import package::buffers::read::{ball_gaps, ball_impulses, ball_kicks, plan};
import package::buffers::write::reports;
import package::common::maths::{has, is_negative, item, unpacked};
import package::common::words::from_quad;
import package::common::wrenches::{roll_of, wrench_at};
import package::constants::{LINK_MANIFOLD, REPORT_CONTACT, REPORT_HIT, REPORT_HITTING, WORKGROUP};
import package::dialects::portable::Thread;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = item(thread);
    if index >= plan.reports.w || !has(reports[index].kind, REPORT_CONTACT | REPORT_HITTING) {
        return;
    }
    let link = reports[index].link;
    var impulse: vec3<f32>;
    if has(link, LINK_MANIFOLD) {
        let wrench = wrench_at(link / 4u, 0u);
        impulse = wrench[0];
        // A contact that does not fire has no torques.
        if any(impulse != vec3(0.0)) {
            reports[index].first_torque += wrench[1];
            reports[index].second_torque += wrench_at(link / 4u, 1u)[1];
        }
    } else {
        @if(IMPACT) let found = unpacked(ball_kicks[link / 4u]);
        @else let found = from_quad(ball_impulses[link / 4u]).xyz;
        impulse = found;
        @if(!IMPACT) if is_negative(ball_gaps[link / 4u].friction) {
            reports[index].first_torque += roll_of(link / 4u).xyz;
        }
    }
    // A hit's is as `hit_watch.wesl` says.
    @if(IMPACT) let part = vec3(1.0, 0.0, 0.0);
    @else let part = vec3(0.0, 1.0, 0.0);
    reports[index].impulse += select(impulse, part * dot(impulse, reports[index].normal), has(reports[index].kind, REPORT_HIT));
}
