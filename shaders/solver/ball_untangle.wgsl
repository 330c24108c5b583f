// For each ball contact: its push against a deep overlap.

var<storage, read> ball_pairs: array<BallPair>;
var<storage, read> ball_geometry: array<BallGeometry>;
var<storage, read> ball_impulses: array<Packed>;
var<storage, read> masses: array<Mass>;
var<storage, read_write> ball_kicks: array<Packed>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w || ball_pairs[index].places.x >= NO_CONTACT {
        return;
    }
    let pair = ball_pairs[index].places;
    let excess = -ball_geometry[index].separation - SPRING_DEPTH * velocities[pair.x].size;
    var push = vec3(0.0);
    if excess > 0.0 {
        let normal = ball_geometry[index].normal;
        let response = velocities[pair.x].shared_inverse_mass + velocities[pair.y].shared_inverse_mass;
        let load = parameters.compliance * response * dot(unpacked(ball_impulses[index]), normal);
        push = normal * nudge_of(pair, excess - load / parameters.recovery);
    }
    ball_kicks[index] = packed(push);
}
