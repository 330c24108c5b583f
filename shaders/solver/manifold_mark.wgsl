// For each manifold: whether it fires in this impact round. Leaves its points' rates, or zero, where its impulse will go.

var<storage, read> frames: array<Frame>;
var<storage, read> points: array<Points>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w || !is_round_needed() {
        return;
    }
    var hitting = vec4(0.0);
    if frames[index].restitution > 0.0 {
        let frame = frames[index];
        let at = points[index];
        let first = motions[frame.first];
        let second = motions[frame.second];
        let rates = rates_of(frame, impact_velocity(first), impact_velocity(second)).normal * point_rows(at.u, at.v);
        let closing = hitting_rates(gaps_of(frame, at, first, second), rates);
        if any(closing < vec4(-parameters.restitution_threshold)) {
            hitting = closing;
            mark(vec2(frame.first, frame.second));
        }
    }
    wrenches[3u * index] = hitting;
}
