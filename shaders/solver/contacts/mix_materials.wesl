// For each contact: keeps what the solver needs of its two materials.

import package::buffers::read::motions;
import package::buffers::write::ball_gaps;
import package::common::contacts::contact_at;
import package::common::maths::has;
import package::common::set_manifolds::set_friction_coefficient;
import package::common::threads::{Thread, item};
import package::constants::{EDGE_MANIFOLD, NO_CONTACT, WORKGROUP};
import package::solver::contact_law::law_of;
import package::solver::graph::edges::contact_of;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if has(contact.traits, NO_CONTACT) {
        return;
    }
    let law = law_of(vec2(motions[contact.sorted_indices.x].material, motions[contact.sorted_indices.y].material));
    let index = contact_of(contact.edge);
    let is_manifold = has(contact.edge, EDGE_MANIFOLD);
    if is_manifold {
        set_friction_coefficient(index, law.friction);
    } else {
        ball_gaps[index].friction = law.friction;
    }
}
