// For each slot that must stay awake: keeps its whole island awake. A sleeper that was disturbed wakes here, and its
// island in the next step.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let flags = atomicLoad(&islands[slot].flags);
    if has(flags, BLOCKED) {
        block(root_of(slot));
    }
    if has(flags, DISTURBED) {
        states[slot].status = AWAKE;
        states[slot].rest_time = 0.0;
    }
}
