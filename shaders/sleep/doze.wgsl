// For each slot: puts the body to sleep if all its island has been at rest for long enough.

var<storage, read_write> poses: array<Pose>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || states[slot].status != AWAKE || !is_ready(slot) {
        return;
    }
    let root = root_of(slot);
    if !has(atomicLoad(&islands[root].flags), BLOCKED) {
        states[slot].status = ASLEEP;
        states[slot].island = root + 1u;
        states[slot].linear = vec3(0.0);
        states[slot].angular = vec3(0.0);
        poses[slot].status = ASLEEP;
    }
}
