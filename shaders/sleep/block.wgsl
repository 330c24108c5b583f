// For each slot that must stay awake: keeps its whole island awake.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot < parameters.slots && plan.halted == 0u && has(atomicLoad(&islands[slot].flags), BLOCKED) {
        block(root_of(slot));
    }
}
