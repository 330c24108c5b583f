// For each contact: enters it in the links of each body that it can move.

import package::common::contacts::contact_at;
import package::common::maths::item;
import package::constants::{LINK_SECOND, NO_CONTACT, WORKGROUP};
import package::dialects::portable::Thread;
import package::solver::enter::enter;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let contact = contact_at(item(thread));
    if contact.places.x < NO_CONTACT {
        enter(contact.places.x, contact.link, contact.places.y, contact.is_distant);
        enter(contact.places.y, contact.link + LINK_SECOND, contact.places.x, contact.is_distant);
    }
}
