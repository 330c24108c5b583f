// For each bucket: empties the grid, so that it can be built again.

import package::broadphase::records::Grid;
import package::buffers::read::parameters;
import package::buffers::write::{cells, grid, scan_sums};
import package::common::threads::{Thread, item};
import package::constants::WORKGROUP;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let bucket = item(thread);
    cells[bucket] = 0u;
    if bucket < arrayLength(&scan_sums) {
        scan_sums[bucket] = 0u;
    }
    if bucket == 0u {
        cells[parameters.buckets] = 0u;
        grid = Grid();
    }
}
