//! The native part of the Python package. Python checks shapes and types, so this takes plain arrays and JSON.

mod arrays;
mod bodies;
mod characters;
mod device;
mod engine;
mod errors;
mod events;
mod joints;
mod outputs;
mod queries;
mod robots;
mod scenes;
mod sensors;

#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use crate::characters::Walker;
    #[pymodule_export]
    use crate::device::{Device, adapters};
    #[pymodule_export]
    use crate::engine::{Engine, Moment};
    #[pymodule_export]
    use crate::outputs::{Bar, Writer};
    #[pymodule_export]
    use crate::robots::Driver;
    #[pymodule_export]
    use crate::scenes::{Scene, built_in_scenes};
    #[pymodule_export]
    use crate::sensors::Reading;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyo3::pyfunction]
    fn mesa_variables() -> Vec<(&'static str, String)> {
        jostle::internals::mesa_variables().collect()
    }

    /// Runs the `jostle` program, and gives its exit status.
    #[pyo3::pyfunction]
    fn main(words: Vec<std::ffi::OsString>) -> u8 {
        jostle::program::main(words)
    }
}
