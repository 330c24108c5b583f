// Counts an impact or a correction for a body, if that can move. Gives how many it then has.

import package::buffers::atomics::adjacencies;
import package::constants::NONE;

fn count_kick(sorted_index: u32) -> u32 {
    if atomicLoad(&adjacencies[sorted_index].degree) != NONE {
        return atomicAdd(&adjacencies[sorted_index].kicks, 1u) + 1u;
    }
    return 0u;
}
