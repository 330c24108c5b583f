// Counts a contact for each of its bodies that is dynamic.

import package::buffers::atomics::ranges;
import package::buffers::read::bodies;
import package::narrowphase::approach::Approach;
import package::solver::supports::supports_of;

fn count_contact(approach: Approach) {
    atomicAdd(&ranges[approach.places.x].count, 1u);
    if approach.is_second_dynamic {
        atomicAdd(&ranges[approach.places.y].count, 1u);
    }
}

// Those of a manifold.
fn count_supports(approach: Approach) {
    let supports = supports_of(bodies[approach.slots.x], bodies[approach.slots.y]);
    if supports.x {
        atomicAdd(&ranges[approach.places.x].tally, 1u);
    }
    if supports.y && approach.is_second_dynamic {
        atomicAdd(&ranges[approach.places.y].tally, 1u);
    }
}
