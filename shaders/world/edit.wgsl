// For each edit: applies it. The host puts no slot in a batch twice.

var<uniform> plan: Plan;
var<storage, read> edits: array<Edit>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> poses: array<Pose>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    if index >= parameters.edits || plan.halted != 0u {
        return;
    }
    let edit = edits[index];
    bodies[edit.slot] = edit.body;
    states[edit.slot] = edit.state;
    poses[edit.slot] = Pose(position_of(edit.state), edit.state.status, edit.state.rotation);
}
