// For the kernels that run over all contacts: the ball contacts, and then the manifolds.

import package::buffers::read::{ball_pairs, manifolds, plan};
import package::constants::NONE;

// The first place is `NO_CONTACT` or more where there is none.
fn places_of_contact(index: u32) -> vec2<u32> {
    if index < plan.balls.w {
        return ball_pairs[index].places;
    }
    if index < plan.contacts.w {
        return vec2(manifolds[index - plan.balls.w].first, manifolds[index - plan.balls.w].second);
    }
    return vec2(NONE);
}
