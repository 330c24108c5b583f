// Enters a contact or a joint in a body's edges, if it can move the body.

import package::buffers::atomics::adjacencies;
import package::buffers::read::proxies;
import package::buffers::write::{edge_keys, edges};
import package::common::maths::has;
import package::constants::{DYNAMIC, INACTIVE_KEY};

fn enter(sorted_index: u32, edge: u32, other: u32, is_inactive: bool) {
    if has(proxies[sorted_index].aabb.flags, DYNAMIC) {
        let index = adjacencies[sorted_index].start + atomicAdd(&adjacencies[sorted_index].filled, 1u);
        edges[index] = edge;
        edge_keys[index] = proxies[other].slot + select(0u, INACTIVE_KEY, is_inactive);
    }
}
