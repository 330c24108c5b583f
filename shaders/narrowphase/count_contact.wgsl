// Counts a contact for each of its bodies that is dynamic.

var<storage, read_write> ranges: array<AtomicRange>;

fn count_contact(approach: Approach) {
    atomicAdd(&ranges[approach.places.x].count, 1u);
    if approach.is_second_dynamic {
        atomicAdd(&ranges[approach.places.y].count, 1u);
    }
}
