//! The kinds of contact that steps have passes for. No result depends on them: a step that finds another kind is halted,
//! and recorded again.

use crate::gpu::layout::constants::{BALL_PASSES, LINK_PASSES, POINT_PASSES, WIDE_PASSES};

pub const MANIFOLD_PASSES: u32 = POINT_PASSES | WIDE_PASSES | LINK_PASSES;
pub const ALL_PASSES: u32 = BALL_PASSES | MANIFOLD_PASSES;
/// A kind's passes go once it has been absent for so many steps. What is dropped has mostly landed by then.
const PATIENCE: u32 = 96;
/// Each time that one comes back, its patience is so many times longer. Or a bouncing ball would halt a step at every bounce.
const BACK_OFF: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Kind {
    absence: u32,
    patience: u32,
}

/// By the number of the bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactKinds([Kind; ALL_PASSES.count_ones() as usize]);

impl Default for ContactKinds {
    fn default() -> Self {
        Self([Kind { absence: 0, patience: PATIENCE }; _])
    }
}

impl ContactKinds {
    pub fn passes(&self) -> u32 {
        (0..).zip(self.0).map(|(bit, kind)| u32::from(kind.absence < kind.patience) << bit).sum()
    }

    /// Takes note of the passes that a step has called for.
    pub fn meet(&mut self, passes: u32) {
        for (bit, Kind { absence, patience }) in (0..).zip(&mut self.0) {
            let is_present = passes >> bit & 1 == 1;
            if is_present && absence >= patience {
                *patience = patience.saturating_mul(BACK_OFF);
            }
            *absence = if is_present { 0 } else { absence.saturating_add(1) };
        }
    }
}
