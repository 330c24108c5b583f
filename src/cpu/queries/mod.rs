//! Queries: rays, shape casts, overlaps and totals.

pub mod filter;
pub mod overlaps;
pub mod rays;
pub mod shape_cast;
pub mod totals;
