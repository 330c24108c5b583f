// The sums of a cluster, in the rescaling or in an impact round. They are of integers, so they are the same in any order.

import package::buffers::atomics::clusters;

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
    let scaled_term = clamp(term / clusters[root].unit, -1e9, 1e9) * f32(1u << POINT_BITS);
    let high = round(scaled_term * (1.0 / 4294967296.0));
    let low = i32(clamp(scaled_term - high * 4294967296.0, -2147483520.0, 2147483520.0));
    let before = atomicAdd(&clusters[root].sums[2u * sum], u32(low));
    atomicAdd(&clusters[root].sums[2u * sum + 1u], u32(i32(high) - i32(low < 0)) + u32(before + u32(low) < before));
}

fn cluster_sum(root: u32, sum: u32) -> f32 {
    let low = i32(atomicLoad(&clusters[root].sums[2u * sum]));
    return f32(i32(atomicLoad(&clusters[root].sums[2u * sum + 1u])) + i32(low < 0)) * 4294967296.0 + f32(low);
}
