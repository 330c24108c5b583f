//! Impacts, with restitution.

pub mod clusters;
pub mod mark;
pub mod resolve;
pub mod threshold;
