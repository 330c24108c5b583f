//! The kernels, and how they are dispatched.

pub mod kernels;
pub mod list;
pub mod sizes;
pub mod source;

pub mod schedule;
