//! Articulations: trees of joints, solved exactly.

pub mod factor;
mod gears;
pub mod grow;
mod linkage;
pub mod mobility;
pub mod solve;
