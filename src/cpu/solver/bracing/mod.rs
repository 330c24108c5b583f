//! Lends inertia to squeezed bodies.

pub mod brace;
