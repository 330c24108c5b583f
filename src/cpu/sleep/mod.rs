//! Islands, and their sleep.

pub mod islands;
pub mod sleep_islands;
pub mod wake_islands;
