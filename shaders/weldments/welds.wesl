// Which bodies are welded together. A *weld* is a fixed joint that is closed.

import package::buffers::read::placements;
import package::constants::IN_WELDMENT;

// Zero for a body with no weld. Otherwise it is one more than the lowest slot that welds join it to, with `IN_WELDMENT` if
// those bodies are one.
fn welds_of(slot: u32) -> u32 {
    return select(0u, placements[slot].rank, placements[slot].joints != 0u);
}

fn is_member(slot: u32) -> bool {
    return welds_of(slot) >= IN_WELDMENT;
}
