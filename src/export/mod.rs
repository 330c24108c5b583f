//! Writes states to files.

mod atomic_file;
mod csv;

pub use atomic_file::AtomicFile;
pub use csv::CsvWriter;
