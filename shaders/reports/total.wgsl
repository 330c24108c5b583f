// For each contact's report: adds the impulse of the substep that has just ended, or with `IMPACT` of the round.

var<uniform> plan: Plan;
// With `IMPACT` the host binds `ball_kicks` here.
var<storage, read> ball_impulses: array<Packed>;
var<storage, read> wrenches: array<vec4<f32>>;
var<storage, read_write> reports: array<Report>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.reports.w || !has(reports[index].kind, REPORT_CONTACT) {
        return;
    }
    let link = reports[index].link;
    if has(link, LINK_MANIFOLD) {
        reports[index].impulse += wrenches[3u * (link / 4u)].xyz;
    } else {
        reports[index].impulse += unpacked(ball_impulses[link / 4u]);
    }
}
