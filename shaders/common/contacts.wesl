// Reading contacts of either kind.

import package::buffers::read::plan;
import package::common::ball_pairs::ball_pair_at;
import package::common::manifolds::{manifold_at, manifold_index};
import package::common::maths::has;
import package::constants::{DISTANT, LINK_MANIFOLD, NONE};

// A contact of either kind.
struct Contact {
    // The first is `NO_CONTACT` or more where there is none.
    places: vec2<u32>,
    // As for its first body.
    link: u32,
    is_distant: bool,
}

// For the kernels that run over all contacts: the ball contacts, and then the manifolds.
fn contact_at(number: u32) -> Contact {
    if number < plan.balls.w {
        let pair = ball_pair_at(number);
        return Contact(pair.places, 4u * number, pair.is_distant);
    }
    let index = manifold_index(number - plan.balls.w);
    if index != NONE {
        let manifold = manifold_at(index);
        return Contact(vec2(manifold.first, manifold.second), 4u * index + LINK_MANIFOLD, has(manifold.traits, DISTANT));
    }
    return Contact(vec2(NONE), 0u, false);
}
