//! Changes between steps.

pub mod changes;
