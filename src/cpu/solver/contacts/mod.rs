//! Lasting contacts.

pub mod follow;
pub mod iterate;
pub mod pressure;
pub mod rows;
