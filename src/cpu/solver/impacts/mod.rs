//! Impacts, with restitution.

pub mod mark;
pub mod resolve;
