//! Drops the loads of bodies that have left.

use super::history::History;
use crate::cpu::body::Body;
use crate::model::status;

/// A sleeper's partner that is gone, or was placed, has left it.
pub fn forget_departed(history: &mut History, bodies: &[Body]) {
    history.retain(|_, contact| {
        let [first, second] = contact.slots.map(|slot| &bodies[slot as usize]);
        !first.is_pinned || (second.takes_part() && second.marks & status::PLACED == 0)
    });
}
