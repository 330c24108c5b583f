// For each slot with a hull or a compound: puts its origin in the pose buffer, in place of its centre of mass.

var<uniform> plan: Plan;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> poses: array<Pose>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot < parameters.slots && plan.halted == 0u && has(bodies[slot].flags, HULL | COMPOUND) {
        poses[slot] = pose_of(bodies[slot], states[slot]);
    }
}
