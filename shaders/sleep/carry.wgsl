// For each body that stays asleep: copies its history aside, so that it wakes with the loads that it had.

var<uniform> plan: Plan;
var<storage, read> entries: array<Entry>;
var<storage, read> history_heads: array<u32>;
var<storage, read> history_links: array<HistoryLink>;
var<storage, read> history_loads: array<Packed>;
var<storage, read_write> placements: array<Placement>;
var<storage, read_write> carried: array<Carried>;
var<storage, read_write> counters: Counters;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || plan.halted != 0u {
        return;
    }
    let place = placements[slot].place;
    if place == NONE || !has(entries[place].bounds.flags, DORMANT) {
        return;
    }
    atomicAdd(&counters.asleep, 1u);
    var count = 0u;
    for (var next = history_heads[slot]; next != 0u; next = history_links[next - 1u].next) {
        count += 1u + (history_links[next - 1u].key & 1u);
    }
    var at = atomicAdd(&counters.carried, count);
    placements[slot].carried = select(at + 2u, 1u, count == 0u);
    if at + count > parameters.history_capacity {
        return;
    }
    for (var next = history_heads[slot]; next != 0u; ) {
        let link = history_links[next - 1u];
        let after = at + 1u + (link.key & 1u);
        carried[at] = Carried(HistoryLink(link.key, select(after + 1u, 0u, link.next == 0u)), history_loads[next - 1u]);
        if has(link.key, 1u) {
            carried[at + 1u] = Carried(history_links[next], history_loads[next]);
        }
        at = after;
        next = link.next;
    }
}
