// For each place: wakes the sleepers whose bounds a restless body's overlap.

var<storage, read> placements: array<Placement>;

fn meet(place: u32, own: Entry, other_place: u32, other: Entry) -> bool {
    let either = own.bounds.flags | other.bounds.flags;
    if has(either, DORMANT) && has(either, RESTLESS) {
        let slots = select(vec2(other.slot, own.slot), vec2(own.slot, other.slot), has(own.bounds.flags, DORMANT));
        // An idle ball does not wake a body that is jammed.
        if states[slots.x].rest_time <= REST_TIME || states[slots.y].rest_time >= 0.0 {
            wake(slots.x);
        }
    }
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let place = item(thread);
    if plan.halted != 0u || grid.sleeping_levels == 0u || grid.restless_levels == 0u || place >= cells[parameters.buckets] {
        return;
    }
    let flags = entries[place].bounds.flags;
    if has(flags, DORMANT | RESTLESS) {
        search(place, entries[place], select(grid.sleeping_levels, grid.restless_levels, has(flags, DORMANT)));
    }
}
