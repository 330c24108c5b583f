// For each manifold of a body that is reported on: starts its report.

var<storage, read> frames: array<Frame>;
var<storage, read> points: array<Points>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index < plan.manifolds.w && is_watched(vec2(frames[index].first, frames[index].second)) {
        let frame = frames[index];
        let gap = min(least(points[index].separation.xyz), points[index].separation.w);
        let arm = basis_of(frame.normal) * frame.first_arm - max(gap, 0.0) * frame.normal;
        watch(vec2(frame.first, frame.second), 4u * index + LINK_MANIFOLD, arm, frame.normal, gap);
    }
}
