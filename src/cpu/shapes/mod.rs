//! Shapes as convex pieces, and the distance between two.

pub mod gjk;
pub mod pieces;
pub mod time_of_impact;

pub mod curvature;
