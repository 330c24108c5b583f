// Visits the neighbours of one body: those after it on its own level, and all on coarser levels. So each pair is met
// once, by its smaller body. The kernel supplies `meet`, which returns false to stop the search.

var<storage, read> placements: array<Placement>;
var<storage, read_write> counters: Counters;

// `levels` has a bit for each level worth searching.
fn search(place: u32, own: Entry, levels: u32) {
    let places = cells[parameters.buckets];
    let own_level = level_of(own.bounds.flags);
    var remaining = select(levels & (~0u << own_level), 0u, own_level == PLANE_LEVEL);
    var visited = 0u;
    while remaining != 0u {
        let level = firstTrailingBit(remaining);
        remaining &= remaining - 1u;
        var block = Block(0u, vec3(3u));
        var row = 0u;
        if level == own_level {
            block.bucket = placements[own.slot].bucket - 1u - dot(row_strides(), vec2(1u));
            row = 4u;
        } else {
            block = block_around(own.bounds.centre, own.bounds.half, level, own.world);
        }
        for (; row < block.size.y * block.size.z; row++) {
            var run = row_of(block, row);
            if level == own_level && row == 4u {
                run.x = place + 1u + select(0u, places, place < run.x);
            }
            visited += run.y - run.x;
            if visited > NEIGHBOUR_LIMIT {
                atomicMax(&counters.crowded, own.slot + 1u);
                return;
            }
            for (var index = run.x; index < run.y; index++) {
                let other = select(index, index - places, index >= places);
                // Buckets are shared by chance, so the level and the world must be checked too.
                if overlaps(own.bounds, other, level) {
                    let entry = entries[other];
                    if level_of(entry.bounds.flags) == level && may_collide(own, entry) && !meet(place, own, other, entry) {
                        return;
                    }
                }
            }
        }
    }

    // Lavapipe ends every loop at once after 65,535 iterations in all. If this one falls short, so did the search.
    var laps = 0u;
    for (var bit = 1u; bit <= parameters.buckets >> (firstLeadingBit(parameters.buckets) - 2u); bit *= 2u) {
        laps++;
    }
    if laps != 3u {
        atomicMax(&counters.crowded, own.slot + 1u);
    }
}
