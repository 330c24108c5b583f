// For each contact, after the bodies have moved: ties its bodies into an island.

import package::buffers::read::{ball_pairs, entries, manifolds, plan};
import package::common::maths::item;
import package::constants::{NONE, NO_CONTACT, WORKGROUP};
import package::sleep::islands::tie;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    var pair = vec2(NONE);
    if index < plan.balls.w {
        pair = ball_pairs[index].places;
    } else if index < plan.contacts.w {
        let manifold = index - plan.balls.w;
        pair = vec2(manifolds[manifold].first, manifolds[manifold].second);
    }
    if pair.x < NO_CONTACT {
        tie(vec2(entries[pair.x].slot, entries[pair.y].slot), entries[pair.y].bounds.flags);
    }
}
