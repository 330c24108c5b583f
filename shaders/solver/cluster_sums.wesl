// The sums of a cluster, in the rescaling or in an impact round. They are of integers, so they are the same in any order.

import package::buffers::atomics::clusters;
import package::common::wide::{value_of, wide_of, with_carry};

// They count units of the cluster's root, which is its lowest slot, with this many bits after the point.
const POINT_BITS = 24u;

fn begin_sums(slot: u32, unit: f32, count: u32) {
    clusters[slot].unit = max(unit, 1e-35);
    for (var word = 0u; word < 2u * count; word++) {
        atomicStore(&clusters[slot].sums[word], 0u);
    }
}

// `sum` counts the fields of the reference's `Sums`.
fn add_to_cluster(root: u32, sum: u32, term: f32) {
    let wide = wide_of(clamp(term / clusters[root].unit, -1e9, 1e9) * f32(1u << POINT_BITS));
    atomicAdd(&clusters[root].sums[2u * sum + 1u], with_carry(wide, atomicAdd(&clusters[root].sums[2u * sum], wide.x)));
}

fn cluster_sum(root: u32, sum: u32) -> f32 {
    return value_of(vec2(atomicLoad(&clusters[root].sums[2u * sum]), atomicLoad(&clusters[root].sums[2u * sum + 1u])));
}
