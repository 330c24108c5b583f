// Counts a contact for each of its bodies that is dynamic.

import package::buffers::atomics::ranges;
import package::narrowphase::approach::Approach;

fn count_contact(approach: Approach) {
    atomicAdd(&ranges[approach.places.x].degree, 1u);
    if approach.is_second_dynamic {
        atomicAdd(&ranges[approach.places.y].degree, 1u);
    }
}

// Those of a manifold, as `supports_of` gives them.
fn count_supports(approach: Approach, supports: vec2<bool>) {
    if supports.x {
        atomicAdd(&ranges[approach.places.x].supports, 1u);
    }
    if supports.y && approach.is_second_dynamic {
        atomicAdd(&ranges[approach.places.y].supports, 1u);
    }
}
