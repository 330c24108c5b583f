//! The broad phase: which bodies may touch.

pub mod aabbs;
pub mod pairs;
pub mod travel;
