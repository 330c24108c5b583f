//! What kinds of body a world holds, so that a step runs only the kernels that it can need.

use super::constants::{BOX, DYNAMIC, LIGHT, SPHERE};
use super::records::Body;

#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// Dynamic balls that make ball contacts.
    pub balls: u32,
    /// All other dynamic bodies.
    pub others: u32,
    dynamic_boxes: u32,
    spheres: u32,
    /// Bodies whose contacts are all manifolds.
    heavy: u32,
    tiles: u32,
    bouncy: u32,
}

impl Census {
    /// Adds a body, or with a `change` of -1 takes it away.
    pub fn count(&mut self, body: &Body, change: i32) {
        let has = |bits: u32| body.flags & bits == bits;
        for (tally, counts) in [
            (&mut self.balls, has(DYNAMIC | LIGHT)),
            (&mut self.others, has(DYNAMIC) && !has(LIGHT)),
            (&mut self.dynamic_boxes, has(DYNAMIC | BOX)),
            (&mut self.spheres, has(SPHERE)),
            (&mut self.heavy, !has(LIGHT)),
            (&mut self.tiles, !has(DYNAMIC) && !has(SPHERE)),
            (&mut self.bouncy, body.restitution > 0.0),
        ] {
            *tally = tally.saturating_add_signed(if counts { change } else { 0 });
        }
    }

    pub fn has_ball_contacts(&self) -> bool {
        self.balls > 0
    }

    pub fn has_box_pairs(&self) -> bool {
        self.dynamic_boxes > 0
    }

    pub fn has_mixed_pairs(&self) -> bool {
        self.spheres > 0 && self.heavy > 0
    }

    pub fn has_manifolds(&self) -> bool {
        self.has_box_pairs() || self.has_mixed_pairs()
    }

    pub fn has_seams(&self) -> bool {
        self.tiles > 1
    }

    pub fn has_impacts(&self) -> bool {
        self.bouncy > 0
    }
}
