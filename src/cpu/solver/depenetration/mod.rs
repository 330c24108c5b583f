//! Takes deep overlaps out of the positions.

pub mod correct;
