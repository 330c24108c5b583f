// What the kernels of the rescaling share. `src/cpu/solver/rescale.rs` has the method.
//
// A cluster's sums are of integers, so they are the same in any order. They count units of its root's, which is its
// lowest slot, with this many bits after the point.

import package::buffers::atomics::clusters;
import package::buffers::read::{adjacencies, squeezes};
import package::common::ball_pairs::ball_bodies;
import package::common::manifolds::manifold_bodies;
import package::common::maths::has;
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE, SQUEEZED};
import package::effort::pace::{substep_number, take_pace};
import package::solver::graph::edges::{contact_of, is_joint};

const POINT_BITS = 24u;

// The sorted index of the squeezed body that a thread takes, or `NONE`. It takes that body's pace.
fn squeezed_body(number: u32) -> u32 {
    if number >= squeezes[substep_number()].bodies.count {
        return NONE;
    }
    let sorted_index = adjacencies[number].lists.squeezed;
    take_pace(adjacencies[sorted_index].effort);
    return sorted_index;
}

fn is_squeezed(sorted_index: u32) -> bool {
    return has(adjacencies[sorted_index].flags, SQUEEZED);
}

// The body at the other end of a contact's edge.
fn partner_of(edge: u32) -> u32 {
    var pair: vec2<u32>;
    if has(edge, EDGE_MANIFOLD) {
        pair = manifold_bodies(contact_of(edge));
    } else {
        pair = ball_bodies(contact_of(edge));
    }
    return select(pair.y, pair.x, has(edge, EDGE_SECOND));
}

// Of two squeezed bodies, the first has the contact.
fn owns(edge: u32) -> bool {
    return !is_joint(edge) && !(has(edge, EDGE_SECOND) && is_squeezed(partner_of(edge)));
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
