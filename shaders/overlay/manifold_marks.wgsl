// For each manifold: four marks, after those of the ball contacts.

var<storage, read> frames: array<Frame>;
var<storage, read> points: array<Points>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w {
        return;
    }
    let frame = frames[index];
    for (var point = 0u; point < 4u && plan.balls.w + 4u * index + point < arrayLength(&marks); point++) {
        let arm = basis_of(frame.normal) * (frame.first_arm + vec3(points[index].u[point], points[index].v[point], 0.0));
        write_mark(plan.balls.w + 4u * index + point, frame.first, arm, frame.normal, points[index].separation[point]);
    }
}
