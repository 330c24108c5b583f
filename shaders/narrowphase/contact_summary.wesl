// For each contact of the present instant: counts it if it touches, and notes the deepest overlap.

import package::buffers::atomics::counters;
import package::buffers::read::{ball_gaps, bodies, entries};
import package::common::contacts::contact_at;
import package::common::manifolds::separations_of;
import package::common::maths::{has, least_of_four};
import package::common::threads::{Thread, item};
import package::constants::{LINK_MANIFOLD, NO_CONTACT, WORKGROUP};
import package::solver::graph::edges::contact_of;
import package::tuning::TOUCHING;

fn size_at(place: u32) -> f32 {
    return bodies[entries[place].slot].size;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if has(contact.traits, NO_CONTACT) {
        return;
    }
    var gap: f32;
    if has(contact.link, LINK_MANIFOLD) {
        gap = least_of_four(separations_of(contact_of(contact.link)));
    } else {
        gap = ball_gaps[contact_of(contact.link)].separation;
    }
    if gap >= TOUCHING * min(size_at(contact.places.x), size_at(contact.places.y)) {
        return;
    }
    atomicAdd(&counters.touching, 1u);
    if gap < 0.0 && atomicLoad(&counters.deepest_overlap) < bitcast<u32>(-gap) {
        atomicMax(&counters.deepest_overlap, bitcast<u32>(-gap));
    }
}
