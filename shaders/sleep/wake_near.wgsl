// For each place: wakes the sleepers whose bounds a restless body's overlap.

var<storage, read> placements: array<Placement>;

fn meet(place: u32, own: Entry, other_place: u32, other: Entry) -> bool {
    let either = own.bounds.flags | other.bounds.flags;
    if has(either, DORMANT) && has(either, RESTLESS) {
        wake(select(other.slot, own.slot, has(own.bounds.flags, DORMANT)));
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
