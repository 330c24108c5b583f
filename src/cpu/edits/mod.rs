//! Changes between steps.

pub mod blast;
pub mod bodies;
pub mod joints;
mod place;
