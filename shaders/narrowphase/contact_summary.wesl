// For each contact of the present instant: counts it if it touches, and notes the deepest overlap.

import package::buffers::atomics::counters;
import package::buffers::read::{ball_gaps, bodies, proxies};
import package::common::contacts::contact_at;
import package::common::manifolds::separations_of;
import package::common::maths::{has, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{EDGE_MANIFOLD, NO_CONTACT, WORKGROUP};
import package::solver::graph::edges::contact_of;
import package::tuning::TOUCHING;

fn size_at(sorted_index: u32) -> f32 {
    return bodies[proxies[sorted_index].slot].size;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if has(contact.traits, NO_CONTACT) {
        return;
    }
    var gap: f32;
    if has(contact.edge, EDGE_MANIFOLD) {
        gap = least_of_four(separations_of(contact_of(contact.edge)));
    } else {
        gap = ball_gaps[contact_of(contact.edge)].separation;
    }
    if gap >= TOUCHING * min(size_at(contact.sorted_indices.x), size_at(contact.sorted_indices.y)) {
        return;
    }
    atomicAdd(&counters.touching, 1u);
    if gap < 0.0 && atomicLoad(&counters.deepest_overlap) < bitcast<u32>(-gap) {
        atomicMax(&counters.deepest_overlap, bitcast<u32>(-gap));
    }
}
