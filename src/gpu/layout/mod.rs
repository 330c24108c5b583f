//! What the host and the shaders must agree on.

pub mod buffers;
pub mod constants;
pub mod records;
