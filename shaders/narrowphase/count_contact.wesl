// Counts a contact for each of its bodies that is dynamic.

import package::buffers::atomics::ranges;
import package::narrowphase::approach::Approach;

fn count_contact(approach: Approach) {
    atomicAdd(&ranges[approach.places.x].count, 1u);
    if approach.is_second_dynamic {
        atomicAdd(&ranges[approach.places.y].count, 1u);
    }
}
