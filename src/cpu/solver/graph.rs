//! The constraint graph. The reference needs only each body's degree, by which its mass is split.

use super::bodies::Motion;
use crate::cpu::body::Body;
use crate::cpu::narrowphase::manifold::Manifold;

/// `joints` has the slots of those that are in no articulation.
pub fn count_edges(
    bodies: &[Body],
    manifolds: &[Manifold],
    joints: impl Iterator<Item = [usize; 2]>,
    motions: &mut [Motion],
) {
    let contacts = manifolds.iter().map(|manifold| (manifold.bodies, manifold.supports(bodies)));
    for (slots, supports) in contacts.chain(joints.map(|slots| (slots, [true; 2]))) {
        for (slot, is_support) in slots.into_iter().zip(supports).filter(|side| bodies[side.0].is_dynamic()) {
            motions[slot].contacts += 1;
            motions[slot].supports += u32::from(is_support);
        }
    }
}
