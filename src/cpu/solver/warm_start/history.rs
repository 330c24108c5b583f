//! What each contact carried at the end of the last step.

use std::collections::BTreeMap;

use crate::cpu::body::Body;
use crate::model::RawContact;

/// By slots and feature.
pub type History = BTreeMap<([u32; 2], u32), RawContact>;

/// Whether a contact sleeps through the step, and so is not solved.
pub fn is_sleeping(contact: &RawContact, bodies: &[Body]) -> bool {
    let [first, second] = contact.slots.map(|slot| &bodies[slot as usize]);
    first.is_sleeping && !(second.is_dynamic() && second.takes_part())
}
