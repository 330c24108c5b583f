// What a body may be in a contact whose record is carried from step to step.

import package::buffers::read::{placements, proxies};
import package::common::maths::has;
import package::constants::{DYNAMIC, FRESH, NONE, SLEEPING};

const AS_FIRST = 1u;
// A contact with a body that is awake is solved, and gets a new record. One that is gone or placed has left.
const AS_SECOND = 2u;

fn roles_of(slot: u32) -> u32 {
    let sorted_index = placements[slot].sorted_index;
    if sorted_index == NONE {
        return 0u;
    }
    let flags = proxies[sorted_index].aabb.flags;
    return select(0u, AS_FIRST, has(flags, SLEEPING)) | select(AS_SECOND, 0u, has(flags, DYNAMIC | FRESH));
}
