// For each ball contact: one Jacobi update of its impulse.
//
// The normal passes through both centres, so K is the sum of the inverse masses along it, 3.5 times that across it
// (1 + m r² / I for a solid ball), and the two do not couple.

var<uniform> plan: Plan;
var<uniform> stage: Stage;
var<storage, read> ball_pairs: array<vec2<u32>>;
var<storage, read> ball_geometry: array<BallGeometry>;
var<storage, read> velocities: array<Velocity>;
var<storage, read> motions: array<Motion>;
var<storage, read_write> ball_impulses: array<BallImpulse>;
var<storage, read_write> ball_changes: array<BallChange>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= plan.balls.w {
        return;
    }
    let pair = ball_pairs[index];
    if pair.x >= NO_CONTACT {
        return;
    }
    let normal = ball_geometry[index].normal;
    let first = velocities[pair.x];
    let second = velocities[pair.y];
    let response = first.shared_inverse_mass + second.shared_inverse_mass;
    let impulse = ball_impulses[index].impulse;
    let load = parameters.compliance * response * dot(impulse, normal);

    var bias: f32;
    var start = impulse;
    if FIRST_SWEEP {
        let gap = ball_geometry[index].separation + dot(normal, motions[pair.x].translation - motions[pair.y].translation);
        bias = bias_of(gap, first.size, load);
        ball_impulses[index].bias = bias;
    } else {
        bias = ball_impulses[index].bias;
        start += stage.momentum * ball_changes[index].change;
    }

    let relative = first.linear - second.linear;
    let residual = dot(relative, normal) + bias + load;
    let push = max(0.0, dot(start, normal) - stage.weight * residual / (response * (1.0 + parameters.compliance)));
    let sliding = relative - cross(first.size * first.angular + second.size * second.angular, normal);
    let sticking = start - sliding * (stage.weight / (3.5 * response));
    let friction = limited(sticking - normal * dot(sticking, normal), ball_changes[index].friction * push);
    let next = normal * push + friction;
    ball_impulses[index].impulse = next;
    ball_changes[index].change = next - impulse;
}
