//! A world's memory on the GPU, and what goes into it.

pub mod buffers;
pub mod capacity;
pub mod convert;
pub mod features;
pub mod geometry;
pub mod materials;
