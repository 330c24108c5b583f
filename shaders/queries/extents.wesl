// For each sorted body: widens the range of cells that its level has bodies in, so that a ray need cross no others.

import package::broadphase::grid::{cell_of, level_of};
import package::buffers::atomics::extents;
import package::buffers::read::{cells, parameters, proxies};
import package::common::threads::{Thread, item};
import package::constants::{EXTENT_BIAS, WORKGROUP};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let sorted_index = item(thread);
    if sorted_index >= cells[parameters.buckets] {
        return;
    }
    let level = level_of(proxies[sorted_index].aabb.flags);
    let cell = cell_of(proxies[sorted_index].aabb.centre, level);
    for (var index = 0u; index < 6u; index++) {
        let value = EXTENT_BIAS + u32(select(1, -1, index >= 3u) * cell[index % 3u]);
        if atomicLoad(&extents[6u * level + index]) < value {
            atomicMax(&extents[6u * level + index], value);
        }
    }
}
