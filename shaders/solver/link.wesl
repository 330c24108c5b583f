// For each contact: enters it in the links of each body that it can move.

import package::buffers::read::{ball_pairs, manifolds, plan};
import package::common::maths::item;
import package::constants::{LINK_MANIFOLD, LINK_SECOND, NONE, NO_CONTACT, WORKGROUP};
import package::solver::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    var pair = vec2(NONE);
    var link = 4u * index;
    if index < plan.balls.w {
        pair = ball_pairs[index].places;
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        pair = vec2(manifolds[manifold].first, manifolds[manifold].second);
        link = 4u * manifold + LINK_MANIFOLD;
    }
    if pair.x >= NO_CONTACT {
        return;
    }
    enter(pair.x, link, pair.y);
    enter(pair.y, link + LINK_SECOND, pair.x);
}
