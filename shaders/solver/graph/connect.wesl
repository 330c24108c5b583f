// For each contact: enters it in the edges of each body that it can move.

import package::common::contacts::contact_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{EDGE_SECOND, INACTIVE, NO_CONTACT, WORKGROUP};
import package::solver::graph::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if !has(contact.traits, NO_CONTACT) {
        enter(contact.sorted_indices.x, contact.edge, contact.sorted_indices.y, has(contact.traits, INACTIVE));
        enter(contact.sorted_indices.y, contact.edge + EDGE_SECOND, contact.sorted_indices.x, has(contact.traits, INACTIVE));
    }
}
