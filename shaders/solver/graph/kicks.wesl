// Counts an impact or a nudge for a body, if that can move.

import package::buffers::atomics::ranges;
import package::constants::NONE;

fn count_kick(place: u32) {
    if atomicLoad(&ranges[place].degree) != NONE {
        atomicAdd(&ranges[place].kicks, 1u);
    }
}
