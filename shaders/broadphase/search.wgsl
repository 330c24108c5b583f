// Visits the neighbours of one body: those after it on its own level, and all on coarser levels. So each pair is met
// once, by its smaller body. Sleepers do not search their own level, so there the others look for them on every side.
// The kernel supplies `meet`, which returns false to stop the search.

var<storage, read_write> counters: Counters;

// `levels` has a bit for each level worth searching.
fn search(place: u32, own: Entry, levels: u32) {
    let places = cells[parameters.buckets];
    let own_level = level_of(own.bounds.flags);
    var remaining = select(levels & (select(~0u, ~1u, has(own.bounds.flags, DORMANT)) << own_level), 0u, own_level == PLANE_LEVEL);
    var visited = 0u;
    while remaining != 0u {
        let level = firstTrailingBit(remaining);
        remaining &= remaining - 1u;
        var block = Block(0u, vec3(3u));
        var row = 0u;
        if level == own_level {
            block.bucket = placements[own.slot].bucket - 1u - dot(row_strides(), vec2(1u));
            row = select(4u, 0u, has(grid.sleeping_levels, 1u << level));
        } else {
            block = block_around(own.bounds.centre, own.bounds.half, level, own.world);
        }
        for (; row < block.size.y * block.size.z; row++) {
            var run = row_of(block, row);
            // From here on, the run comes after this body.
            var after = select(0u, NONE, level == own_level && row < 4u);
            if level == own_level && row == 4u {
                after = place + 1u + select(0u, places, place < run.x);
                run.x = select(after, run.x, has(grid.sleeping_levels, 1u << level));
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
                    let is_mine = index >= after || has(entry.bounds.flags, DORMANT);
                    if is_mine && level_of(entry.bounds.flags) == level && may_collide(own, entry) && !meet(place, own, other, entry) {
                        return;
                    }
                }
            }
        }
    }

    if were_loops_cut_short() {
        atomicMax(&counters.crowded, own.slot + 1u);
    }
}
