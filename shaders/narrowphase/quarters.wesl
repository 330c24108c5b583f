// The list of manifolds is filled in four quarters, each from its own part of the pairs. So threads that work far apart do
// not shuffle their manifolds together, and a core's manifolds are those of its own bodies.

import package::buffers::atomics::counters;
import package::buffers::read::parameters;
import package::constants::{CHUNK, NONE};

// Where the four begin, on whole chunks, and where they end.
fn quarter_bounds() -> array<vec4<u32>, 2> {
    let length = (parameters.manifold_capacity / (4u * CHUNK) + 1u) * CHUNK;
    let limit = vec4(parameters.manifold_capacity);
    return array(min(length * vec4(0u, 1u, 2u, 3u), limit), min(length * vec4(1u, 2u, 3u, 4u), limit));
}

fn quarter_of(index: u32, count: u32) -> u32 {
    return dot(vec3<u32>(vec3(4u * index) >= count * vec3(1u, 2u, 3u)), vec3(1u));
}

// With many balls among them, pairs of boxes all take the first quarter, so that their sweeps need go no further.
fn do_boxes_lead(box_pairs: u32, mixed_pairs: u32) -> bool {
    return mixed_pairs > box_pairs / 4u;
}

// The next number in this quarter, or in the next that has room. `NONE` if the list is full.
fn claim_number(first_choice: u32) -> u32 {
    let bounds = quarter_bounds();
    for (var choice = first_choice; choice < first_choice + 4u; choice++) {
        let is_chosen = vec4<u32>(vec4(choice % 4u) == vec4(0u, 1u, 2u, 3u));
        let number = dot(bounds[0], is_chosen) + atomicAdd(&counters.quarters[choice % 4u][0], 1u);
        if number < dot(bounds[1], is_chosen) {
            return number;
        }
    }
    atomicAdd(&counters.left_over, 1u);
    return NONE;
}

fn quarter_counts() -> vec4<u32> {
    let bounds = quarter_bounds();
    let claims = vec4(
        atomicLoad(&counters.quarters[0][0]),
        atomicLoad(&counters.quarters[1][0]),
        atomicLoad(&counters.quarters[2][0]),
        atomicLoad(&counters.quarters[3][0]),
    );
    return min(claims, bounds[1] - bounds[0]);
}
