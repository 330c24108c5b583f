// A speculative contact is inactive if its bodies' paths leave a gap, as a third of a heap's do. While it has no
// impulse, an iteration only looks whether that gap would close after all, and the gathers leave it out. No result
// depends on that.

import package::buffers::atomics::adjacencies;
import package::tuning::HUB_DEGREE;

fn gather_all_edges(sorted_index: u32) {
    let count = atomicLoad(&adjacencies[sorted_index].degree);
    if count <= HUB_DEGREE {
        atomicStore(&adjacencies[sorted_index].gathered, count);
    }
}

// For an inactive contact that gets an impulse.
fn activate(pair: vec2<u32>) {
    gather_all_edges(pair.x);
    gather_all_edges(pair.y);
}
