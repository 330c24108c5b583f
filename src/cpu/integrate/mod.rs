//! Integration.

pub mod finalize;
pub mod forces;
pub mod rotation;
pub mod substep;
