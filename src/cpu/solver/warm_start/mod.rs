//! Carries contacts' loads from step to step.

pub mod forget;
pub mod history;
pub mod recall;
pub mod remember;
pub mod spread;
