// For each slot: files the body at its place. Neighbours in space become neighbours in memory for the rest of the step.

var<storage, read> bodies: array<Body>;
var<storage, read> bounds: array<Bounds>;
var<storage, read> cells: array<u32>;
var<storage, read_write> placements: array<Placement>;
var<storage, read_write> entries: array<Entry>;
var<storage, read_write> ranges: array<Range>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let slot = item(thread);
    if slot >= parameters.slots || placements[slot].place == NONE {
        return;
    }
    let place = cells[placements[slot].bucket] + placements[slot].place;
    placements[slot].place = place;
    entries[place] = Entry(bounds[slot], slot, bodies[slot].world, bodies[slot].groups, bodies[slot].collides_with);
    ranges[place].count = 0u;
}
