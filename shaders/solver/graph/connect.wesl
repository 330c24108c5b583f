// For each contact: enters it in the links of each body that it can move.

import package::common::contacts::contact_at;
import package::common::maths::has;
import package::common::threads::{Thread, item};
import package::constants::{DISTANT, LINK_SECOND, NO_CONTACT, WORKGROUP};
import package::solver::graph::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if !has(contact.traits, NO_CONTACT) {
        enter(contact.places.x, contact.link, contact.places.y, has(contact.traits, DISTANT));
        enter(contact.places.y, contact.link + LINK_SECOND, contact.places.x, has(contact.traits, DISTANT));
    }
}
