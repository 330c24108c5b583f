// For each contact's report: adds the impulse of the substep that has just ended, or with `IMPACT` of the round.

import package::buffers::read::{ball_impulses, ball_kicks, plan};
import package::buffers::write::reports;
import package::common::contacts::wrench_at;
import package::common::maths::{has, item, unpacked};
import package::constants::{LINK_MANIFOLD, REPORT_CONTACT, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.reports.w || !has(reports[index].kind, REPORT_CONTACT) {
        return;
    }
    let link = reports[index].link;
    if has(link, LINK_MANIFOLD) {
        reports[index].impulse += wrench_at(3u * (link / 4u));
    } else {
        @if(IMPACT) let impulse = ball_kicks[link / 4u];
        @else let impulse = ball_impulses[link / 4u];
        reports[index].impulse += unpacked(impulse);
    }
}
