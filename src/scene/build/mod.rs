//! From a file's keys to a checked scene.

pub mod entries;
pub mod expand;
pub mod fields;
pub mod idle_keys;
pub mod joints;
pub mod reader;
pub mod robot;
pub mod rows;
pub mod settings;
pub mod shapes;
pub mod timing;

mod logged;
mod shatter;
