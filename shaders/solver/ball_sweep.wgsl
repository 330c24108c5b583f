// For each ball contact: one Jacobi update of its impulse.
//
// The normal passes through both centres, so K is the sum of the inverse masses along it, 3.5 times that across it
// (1 + m r² / I for a solid ball), and the two do not couple.

var<uniform> plan: Plan;
var<uniform> stage: Stage;
var<storage, read_write> ball_pairs: array<BallPair>;
var<storage, read> ball_geometry: array<BallGeometry>;
var<storage, read> velocities: array<Velocity>;
var<storage, read> motions: array<Motion>;
var<storage, read_write> ball_impulses: array<Packed>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w {
        return;
    }
    let pair = ball_pairs[index].places;
    if pair.x >= NO_CONTACT {
        return;
    }
    let normal = ball_geometry[index].normal;
    let first = velocities[pair.x];
    let second = velocities[pair.y];
    let response = first.shared_inverse_mass + second.shared_inverse_mass;
    let impulse = unpacked(ball_impulses[index]);
    let load = parameters.compliance * response * dot(impulse, normal);

    var bias: f32;
    if FIRST_SWEEP {
        let gap = ball_geometry[index].separation + dot(normal, motions[pair.x].translation - motions[pair.y].translation);
        bias = bias_of(gap, first.size, load);
        ball_pairs[index].bias = bias;
    } else {
        bias = ball_pairs[index].bias;
    }

    let relative = first.linear - second.linear;
    let residual = dot(relative, normal) + bias + load;
    let push = max(0.0, dot(impulse, normal) - stage.weight * residual / (response * (1.0 + parameters.compliance)));
    let sliding = relative - cross(first.size * first.angular + second.size * second.angular, normal);
    let sticking = impulse - sliding * (stage.weight / (3.5 * response));
    let friction = limited(sticking - normal * dot(sticking, normal), ball_pairs[index].friction * push);
    ball_impulses[index] = packed(normal * push + friction);
}
