// Reading contacts of either kind.

import package::buffers::read::plan;
import package::common::ball_pairs::{ball_bodies, ball_pair_at};
import package::common::manifolds::{manifold_bodies, manifold_index, traits_at};
import package::common::maths::has;
import package::constants::{EDGE_MANIFOLD, EDGE_SECOND, NONE, NO_CONTACT};
import package::solver::graph::edges::{ball_edge, contact_of, manifold_edge};

struct Contact {
    sorted_indices: vec2<u32>,
    // As for its first body.
    edge: u32,
    // `NO_CONTACT` where there is none.
    traits: u32,
}

// For the kernels that run over all contacts: the ball contacts, and then the manifolds.
fn contact_at(number: u32) -> Contact {
    if number < plan.balls.count {
        let pair = ball_pair_at(number);
        return Contact(pair.sorted_indices, ball_edge(number), pair.traits);
    }
    let index = manifold_index(number - plan.balls.count);
    if index != NONE {
        return Contact(manifold_bodies(index), manifold_edge(index), traits_at(index));
    }
    return Contact(vec2(0u), 0u, NO_CONTACT);
}

// For the kernels that run over one kind: the index of a ball contact with `BALLS`, and otherwise of a manifold.
// `NONE` where there is none.
fn contact_index(number: u32) -> u32 {
    @if(BALLS) return select(NONE, number, number < plan.balls.count && !has(ball_pair_at(number).traits, NO_CONTACT));
    @else return manifold_index(number);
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
