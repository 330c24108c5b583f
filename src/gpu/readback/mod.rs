//! What comes back from the GPU.

pub mod download;
pub mod timing;
