// For each slot: counts the body into its bucket.

import package::broadphase::grid::{filed_cell_of, level_of, offset_of, origin_of, packed_cell};
import package::buffers::atomics::cells;
import package::buffers::read::{aabbs, bodies, parameters};
import package::buffers::write::placements;
import package::common::records::Placement;
import package::common::threads::{Thread, item};
import package::constants::{NONE, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = item(thread);
    if slot >= parameters.slots {
        return;
    }
    let flags = aabbs[slot].flags;
    if flags == 0u {
        placements[slot] = Placement(0u, 0u, NONE, 0u, 1.0, 0u, 0u, 0u);
        return;
    }
    let level = level_of(flags);
    let cell = filed_cell_of(aabbs[slot].centre, level);
    let bucket = (origin_of(level, bodies[slot].world) + offset_of(cell)) & (parameters.buckets - 1u);
    placements[slot] = Placement(bucket, atomicAdd(&cells[bucket], 1u), 0u, packed_cell(cell), 1.0, 0u, 0u, 0u);
}
