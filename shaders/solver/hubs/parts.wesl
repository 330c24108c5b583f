// A large hub's edges are summed in parts, each by a workgroup. That kernel may round a term otherwise than the gather
// does, so a step without it is halted, and the hub's degree alone decides which sums it.

import package::buffers::read::plan;
import package::constants::{LARGE_HUB_DEGREE, PART_EDGES};
import package::solver::records::Adjacency;

// Those that so many edges call for. The last takes the edges that are left over.
fn parts_for(edges: u32) -> u32 {
    return select(0u, edges / PART_EDGES, edges >= LARGE_HUB_DEGREE);
}

// Those that a hub has in this step.
fn parts_of_hub(adjacency: Adjacency) -> u32 {
    return select(0u, parts_for(adjacency.degree), plan.hub_parts.count != 0u);
}

// What is known of a hub.
struct Hub {
    // Those that its last sums were scaled by.
    exponents: vec2<u32>,
    first_part: u32,
}

const MOST_HUB_PARTS = 1u << 15u;

fn packed_hub(hub: Hub) -> u32 {
    return hub.exponents.x | (hub.exponents.y << 8u) | (hub.first_part << 17u);
}

fn hub_in(word: u32) -> Hub {
    return Hub(vec2(word, word >> 8u) & vec2(255u), word >> 17u);
}

fn first_part_of(adjacency: Adjacency) -> u32 {
    return hub_in(adjacency.hub).first_part;
}
