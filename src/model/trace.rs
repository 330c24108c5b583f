//! What collision detection found, in a form that both back ends can give.

use super::{BodyId, ContactPoint};

#[derive(Clone, Debug)]
pub(crate) struct TracedContact {
    pub bodies: [BodyId; 2],
    /// Which pieces of the two shapes touch.
    pub feature: u32,
    /// Whether the normal was turned to a triangle's.
    pub is_flattened: bool,
    pub normal: [f32; 3],
    /// From each body's centre of mass to the contact's centre.
    pub arms: [[f32; 3]; 2],
    pub points: Vec<ContactPoint>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    /// Slots whose AABBs overlap, the lower first.
    pub pairs: Vec<[u32; 2]>,
    pub contacts: Vec<TracedContact>,
}

impl Trace {
    pub fn sorted(mut pairs: Vec<[u32; 2]>, mut contacts: Vec<TracedContact>) -> Self {
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable();
        contacts.sort_unstable_by_key(|contact| (contact.bodies, contact.feature));
        Self { pairs, contacts }
    }
}
