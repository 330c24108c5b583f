// For each sleeper: reports that its contacts with bodies that are reported on are still there.

var<uniform> plan: Plan;
var<storage, read> bodies: array<Body>;
var<storage, read> placements: array<Placement>;
var<storage, read> history_heads: array<u32>;
var<storage, read> history_links: array<HistoryLink>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u || placements[slot].carried == 0u {
        return;
    }
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        let partner = history_links[next - 1u].key / 2u;
        if has(bodies[slot].flags | bodies[partner].flags, REPORTED) {
            append(vec2(slot, partner), REPORT_DORMANT, vec3(0.0), vec3(0.0), 0u);
        }
    }
}
