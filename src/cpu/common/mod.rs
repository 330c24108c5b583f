//! What several stages share.

pub mod skyline;
pub mod spatial;
