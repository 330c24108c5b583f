// Wakes one body that was changed. Its island follows in the next step.

import package::buffers::write::states;
import package::constants::{ASLEEP, AWAKE, MOVING};

fn wake_body(slot: u32) {
    if states[slot].status == ASLEEP {
        states[slot].status = AWAKE;
    }
    states[slot].activity = MOVING;
    states[slot].rest_time = 0.0;
}
