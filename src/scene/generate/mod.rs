//! Copies of a body: on a grid, in a fill, or from an emitter.

pub mod blend;
pub mod crowd;
pub mod fill;
pub mod grid;
pub mod pour;
pub mod vessel;

pub mod obstacles;
