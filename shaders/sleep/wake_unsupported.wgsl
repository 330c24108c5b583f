// For each sleeper, after edits: wakes it if a body that it leans on was moved, changed or removed.

var<storage, read> history_heads: array<u32>;
var<storage, read> history_links: array<HistoryLink>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || states[slot].status != ASLEEP {
        return;
    }
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        if states[history_links[next - 1u].key / 2u].marks != 0u {
            wake(slot);
        }
    }
}
