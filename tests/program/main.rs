//! The `jostle` program, run as a user would run it.

mod commands;
mod fills;
mod inputs;
mod keeping;
mod looks;
mod machines;
mod models;
mod outputs;
mod plant;
mod robots;
mod robots_refused;
mod runs;
mod scene_files;
mod support;
#[cfg(target_os = "linux")]
mod window;
