// For each manifold: its push against a deep overlap.

var<storage, read> frames: array<Frame>;
var<storage, read> points: array<Points>;
var<storage, read> impulses: array<Impulses>;
var<storage, read_write> wrenches: array<vec4<f32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w {
        return;
    }
    let excess = -points[index].separation - SPRING_DEPTH * velocities[frames[index].first].size;
    var push = vec3(0.0);
    if any(excess > vec4(0.0)) {
        let frame = frames[index];
        let rows = point_rows(points[index].u, points[index].v);
        let response = response_of(frame, vec2(masses[frame.first].contacts, masses[frame.second].contacts));
        let loads = parameters.compliance * (response.normal * (rows * impulses[index].normal)) * rows;
        let unexplained = excess - max(loads, vec4(0.0)) / parameters.recovery;
        push = frame.normal * nudge_of(vec2(frame.first, frame.second), max(greatest(unexplained.xyz), unexplained.w));
    }
    wrenches[3u * index] = vec4(push, 0.0);
}
