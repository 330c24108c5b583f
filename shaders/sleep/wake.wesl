// Marks a sleeper's island, so that `wake_islands.wesl` wakes all of it in this step.

import package::buffers::atomics::islands;
import package::buffers::read::states;
import package::constants::WOKEN;

fn wake(slot: u32) {
    let island = states[slot].island - 1u;
    if atomicLoad(&islands[island].flags) == 0u {
        atomicOr(&islands[island].flags, WOKEN);
    }
}
