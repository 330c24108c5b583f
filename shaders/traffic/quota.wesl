// Counts the bodies of an offer that enter, and leaves the number after the table.

import package::buffers::read::{parameters, plan};
import package::buffers::write::{cells, feeds};

@compute @workgroup_size(1)
fn main() {
    let with_room = cells[parameters.buckets] - cells[parameters.slots];
    let entering = select(min(with_room, parameters.quota - feeds[parameters.gates]), 0u, plan.halted != 0u);
    feeds[parameters.gates] += entering;
    cells[parameters.buckets + 1u] = entering;
}
