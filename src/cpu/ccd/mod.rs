//! Continuous collision detection (CCD), by motion clamping.

pub mod mesh_clamping;
pub mod motion_clamping;
