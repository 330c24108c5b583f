// Counts an impact or a nudge for a body, if that can move.

import package::buffers::atomics::ranges;
import package::constants::NONE;

fn tally(place: u32) {
    if atomicLoad(&ranges[place].count) != NONE {
        atomicAdd(&ranges[place].tally, 1u);
    }
}
