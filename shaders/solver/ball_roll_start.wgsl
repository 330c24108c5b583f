// For each ball contact: marks it if it resists rolling, and starts from the torque that it carried in the last step.

var<storage, read_write> ball_pairs: array<BallPair>;
var<storage, read> ball_geometry: array<BallGeometry>;
var<storage, read_write> wrenches: array<vec4<f32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w || ball_pairs[index].places.x >= NO_CONTACT {
        return;
    }
    let pair = ball_pairs[index].places;
    var roll = vec4(0.0, 0.0, 0.0, rolling_lever(pair));
    if roll.w > 0.0 {
        ball_pairs[index].friction = with_sign(ball_pairs[index].friction);
        let record = find_record(pair, NONE);
        if record != NONE && has(history_links[record].key, 1u) && history_links[record + 1u].key == 0u {
            roll = vec4(across(recorded_impulse(record + 1u), ball_geometry[index].normal), roll.w);
        }
    }
    wrenches[parameters.rolls + index] = roll;
}
