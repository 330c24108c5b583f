//! Writes a run to files for other programs. `docs/output.md` describes each format.

mod csv;
mod frame;
mod log;
mod npz;
mod spool;
mod usd;
mod vtk;

use std::io;
use std::path::{Path, PathBuf};

pub use log::Log;

use crate::Snapshot;
pub use crate::atomic_file::{AtomicFile, CompleteFiles, remove_unfinished_beside};
use crate::scene::Run;
use frame::Frame;

/// What every format says of itself.
const CONVENTIONS: &str = "SI units: m, s, kg, rad. y is up, and the axes are right-handed.";

trait Format: std::fmt::Debug + Send {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()>;
    fn complete(self: Box<Self>) -> io::Result<CompleteFiles>;

    /// The files that it replaces or removes, besides the one that was named.
    fn other_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Writes the states of chosen steps. Memory does not grow with their number, and no earlier file is touched until it
/// is [finished](Self::finish).
#[derive(Debug)]
pub struct Recorder(Box<dyn Format>);

impl Recorder {
    /// The extension chooses the format: `csv`, `npz`, `pvd` or `vtu`, `usda` or `usd`. Any other is an error of the kind
    /// [`InvalidInput`](io::ErrorKind::InvalidInput).
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        Ok(Self(match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "csv" => Box::new(csv::Csv::create(path)?),
            "npz" => Box::new(npz::Npz::create(path)?),
            "pvd" | "vtu" => Box::new(vtk::Vtk::create(path)?),
            "usda" | "usd" => Box::new(usd::Usd::create(path)?),
            _ => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidInput,
                    "the name must end in .csv, .npz, .pvd, .vtu, .usda or .usd",
                ));
            }
        }))
    }

    /// Adds the states that were just read from the run's world.
    pub fn write(&mut self, run: &Run, states: &Snapshot) -> io::Result<()> {
        self.0.write(&Frame { run, states })
    }

    /// Completes the files, and puts them in their places.
    pub fn finish(self) -> io::Result<()> {
        self.complete()?.commit()
    }

    /// Completes the files, and leaves them to be put in their places together with others.
    pub fn complete(self) -> io::Result<CompleteFiles> {
        self.0.complete()
    }

    /// The files that it will replace or remove besides the one that was named, such as the notes beside a CSV file.
    pub fn other_files(&self) -> Vec<PathBuf> {
        self.0.other_files()
    }
}
