//! Bodies that are welded into one.

pub mod form;
mod loads;
pub mod solve;
