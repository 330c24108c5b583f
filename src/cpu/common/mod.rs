//! What several stages share.

pub mod spatial;
