//! The adapter and the device.

pub mod compile;
pub mod context;
pub mod faults;

pub mod adapters;
pub mod owned;
