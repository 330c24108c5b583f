// Looks up what a contact carried at the end of the last step.

var<uniform> plan: Plan;
var<storage, read> entries: array<Entry>;
var<storage, read> history_heads: array<u32>;
var<storage, read> history_links: array<HistoryLink>;
var<storage, read> history_loads: array<Packed>;

// The index of the pair's record, or `NONE`.
fn find_record(pair: vec2<u32>, is_manifold: u32) -> u32 {
    if has(entries[pair.x].bounds.flags | entries[pair.y].bounds.flags, FRESH) {
        return NONE;
    }
    let key = 2u * entries[pair.y].slot + is_manifold;
    var next = history_heads[entries[pair.x].slot];
    while next != 0u && history_links[next - 1u].key != key {
        next = history_links[next - 1u].next;
    }
    return next - 1u;
}

// As an impulse over one substep.
fn recorded_impulse(record: u32) -> vec3<f32> {
    return unpacked(history_loads[record]) * parameters.substep;
}
