// Counts an impact or a correction for a body, if that can move.

import package::buffers::atomics::adjacencies;
import package::constants::NONE;

fn count_kick(sorted_index: u32) {
    if atomicLoad(&adjacencies[sorted_index].degree) != NONE {
        atomicAdd(&adjacencies[sorted_index].kicks, 1u);
    }
}
