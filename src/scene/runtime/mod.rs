//! A scene in progress.

pub mod batch;
pub mod robot;
pub mod run;
mod saved_robots;
pub mod script;
pub mod summary;

pub mod removed_walls;
mod warnings;
