// For each manifold that resists rolling: marks it, and starts from the part of the last step's torque that its warm
// start has not taken up.

var<storage, read_write> frames: array<Frame>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.manifolds.w {
        return;
    }
    let frame = frames[index];
    let lever = rolling_lever(vec2(frame.first, frame.second));
    if lever == 0.0 {
        return;
    }
    frames[index].friction = with_sign(frame.friction);
    let record = find_record(vec2(frame.first, frame.second), frame.feature);
    var torque = vec3(0.0);
    if record != NONE {
        torque = (recorded_impulse(record + 1u) - wrenches[3u * index + 1u].xyz) * basis_of(frame.normal);
    }
    add_roll(index, frame.normal, vec4(limited(vec3(torque.xy, 0.0), lever * dot(wrenches[3u * index].xyz, frame.normal)), lever));
}
