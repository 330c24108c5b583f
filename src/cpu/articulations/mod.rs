//! Articulations: trees of joints, solved exactly.

pub mod factor;
pub mod grow;
pub mod mobility;
pub mod solve;
