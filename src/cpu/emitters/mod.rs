//! Emitters and sinks.

pub mod drain;
pub mod spawn;
