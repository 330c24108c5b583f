//! States of a slot. The pose buffer's layout has the first four.

pub const EMPTY: u32 = 0;
pub const AWAKE: u32 = 1;
pub const ASLEEP: u32 = 2;
pub const SET_ASIDE: u32 = 3;
/// Marks, which last until the next step: the history of the slot is not this body's; the body was edited; it was given a
/// velocity, which the armatures of its joints take up, as they do that of one that is placed.
pub const PLACED: u32 = 1;
pub const DISTURBED: u32 = 2;
pub const LAUNCHED: u32 = 4;
/// Activities. All that is not dynamic, or was just edited, is moving. An idle body is slow, but not yet at rest.
pub const MOVING: u32 = 0;
pub const IDLE: u32 = 1;
pub const RESTING: u32 = 2;
/// Positions are counted in these, plus a remainder, m.
pub const TICK: f64 = 1.0 / 64.0;
