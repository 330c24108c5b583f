// For each place: widens the range of cells that its level has bodies in, so that a ray need cross no others.

var<storage, read> cells: array<u32>;
var<storage, read> entries: array<Entry>;
// For each level, the greatest cell along each axis and then the least, negated, all plus `EXTENT_BIAS`.
var<storage, read_write> extents: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let place = item(thread);
    if place >= cells[parameters.buckets] {
        return;
    }
    let level = level_of(entries[place].bounds.flags);
    let cell = cell_of(entries[place].bounds.centre, level);
    for (var index = 0u; index < 6u; index++) {
        let value = EXTENT_BIAS + u32(select(1, -1, index >= 3u) * cell[index % 3u]);
        if atomicLoad(&extents[6u * level + index]) < value {
            atomicMax(&extents[6u * level + index], value);
        }
    }
}
