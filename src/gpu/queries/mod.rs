//! Queries: rays, shape casts, overlaps and totals.

pub mod ask;
