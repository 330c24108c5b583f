//! Lasting contacts.

pub mod iterate;
pub mod rims;
pub mod rows;
