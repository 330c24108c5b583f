// For each contact: enters it in the links of each body that it can move.

import package::buffers::read::plan;
import package::common::contacts::places_of_contact;
import package::common::maths::item;
import package::constants::{LINK_MANIFOLD, LINK_SECOND, NO_CONTACT, WORKGROUP};
import package::solver::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    let index = item(thread);
    let pair = places_of_contact(index);
    if pair.x >= NO_CONTACT {
        return;
    }
    let link = select(4u * (index - plan.balls.w) + LINK_MANIFOLD, 4u * index, index < plan.balls.w);
    enter(pair.x, link, pair.y);
    enter(pair.y, link + LINK_SECOND, pair.x);
}
