//! Joints: their rows and drives.

pub mod drives;
pub mod frame;
pub mod iterate;
pub mod prepare;
pub mod read;
pub mod reorient;
pub mod settle;

pub mod give;
pub mod list;
