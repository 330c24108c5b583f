//! What each contact carried at the end of the last step.

use std::collections::BTreeMap;

use crate::cpu::body::Body;
use crate::model::RawContact;

/// By slots and feature.
pub type History = BTreeMap<([u32; 2], u32), RawContact>;

/// Whether a contact is carried through the collision step as it is, and not solved.
pub fn is_carried(contact: &RawContact, bodies: &[Body]) -> bool {
    let [first, second] = contact.slots.map(|slot| &bodies[slot as usize]);
    first.is_pinned && !(second.is_dynamic() && second.takes_part())
}
