// Counts a contact for each of its bodies that is dynamic.

import package::buffers::atomics::adjacencies;
import package::narrowphase::approach::Approach;

fn count_contact(approach: Approach) {
    atomicAdd(&adjacencies[approach.sorted_indices.x].degree, 1u);
    if approach.is_second_dynamic {
        atomicAdd(&adjacencies[approach.sorted_indices.y].degree, 1u);
    }
}

// Those of a manifold, as `supports_of` gives them.
fn count_supports(approach: Approach, supports: vec2<bool>) {
    if supports.x {
        atomicAdd(&adjacencies[approach.sorted_indices.x].supports, 1u);
    }
    if supports.y && approach.is_second_dynamic {
        atomicAdd(&adjacencies[approach.sorted_indices.y].supports, 1u);
    }
}
