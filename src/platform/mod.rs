//! What the engine needs of the system that it runs on.

pub mod atomic_file;
pub mod copy_on_write;
pub mod mesa;
pub mod waiting;
