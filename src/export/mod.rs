//! Writes a run to files for other programs. `docs/output.md` describes each format.

mod contacts;
mod csv;
mod earlier;
mod frame;
mod log;
mod npz;
mod spool;
mod usd;
mod vtk;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

pub use contacts::ContactRecorder;
pub(crate) use earlier::Moment;
use frame::Frame;
pub use log::Log;

use crate::platform::atomic_file::CompleteFiles;
use crate::scene::Run;
use crate::{BodyId, Snapshot, Up, WallMap, World};

/// What every format says of itself.
fn conventions(up: Up) -> String {
    format!("SI units: m, s, kg, rad. {} is up, and the axes are right-handed.", if up == Up::Y { 'y' } else { 'z' })
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Writes the states that were just read from a run's world, as a [`Recorder`] would in a CSV file of one step.
pub fn write_csv(mut writer: impl io::Write, run: &Run, states: &Snapshot) -> io::Result<()> {
    let frame = Frame {
        world: &run.world,
        number: &|id| run.number(id),
        run: Some(run),
        states,
        wall_maps: &BTreeMap::new(),
        removed_walls: &[],
    };
    writer.write_all(csv::header().as_bytes()).and_then(|()| csv::write_rows(&mut writer, &frame))
}

trait Format: std::fmt::Debug + Send {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()>;
    fn complete(self: Box<Self>) -> io::Result<CompleteFiles>;

    /// As `Recorder::go_on_from`.
    fn go_on_from(&mut self, _: Moment) -> io::Result<bool> {
        Ok(false)
    }

    fn has_wall_maps(&self) -> bool {
        false
    }

    /// The files that it replaces or removes, besides the one that was named.
    fn other_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Writes the states of chosen steps. Memory does not grow with their number, and no earlier file is touched until it
/// is [finished](Self::finish).
#[derive(Debug)]
pub struct Recorder {
    format: Box<dyn Format>,
    wall_maps: BTreeMap<BodyId, WallMap>,
}

impl Recorder {
    /// The extension chooses the format: `csv`, `npz`, `pvd` or `vtu`, `usda` or `usd`. Any other is an error of the
    /// kind [`InvalidInput`](io::ErrorKind::InvalidInput).
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let format: Box<dyn Format> = match &*extension_of(path) {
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
        };
        Ok(Self { format, wall_maps: BTreeMap::new() })
    }

    /// Reads the world's [wall maps](World::start_wall_map) for the steps that are written from now on, if the format has
    /// room for them, as VTK has. It then waits for the GPU.
    pub fn read_wall_maps(&mut self, world: &mut World) -> crate::Result<()> {
        let ids: Vec<_> = world.wall_maps().filter(|_| self.format.has_wall_maps()).collect();
        self.wall_maps =
            ids.into_iter().map(|id| Ok((id, world.read_wall_map(id).wait()?))).collect::<crate::Result<_>>()?;
        Ok(())
    }

    /// Adds the states that were just read from the run's world.
    pub fn write(&mut self, run: &Run, states: &Snapshot) -> io::Result<()> {
        self.format.write(&Frame {
            world: &run.world,
            number: &|id| run.number(id),
            run: Some(run),
            states,
            removed_walls: &run.removed_walls.walls,
            wall_maps: &self.wall_maps,
        })
    }

    /// As [`write`](Self::write), for a world that is no scene's. Bodies go by their [serial numbers](World::serial_number).
    pub fn write_world(&mut self, world: &World, states: &Snapshot) -> io::Result<()> {
        self.format.write(&Frame {
            world,
            number: &|id| world.serial_number(id).unwrap_or(u64::MAX),
            run: None,
            states,
            removed_walls: &[],
            wall_maps: &self.wall_maps,
        })
    }

    /// For a resumed run, before anything is written: takes over the steps before this one from the file that is there.
    /// False if that cannot be done, as the file is not of this run or the format cannot be added to.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program asks"))]
    pub(crate) fn go_on_from(&mut self, moment: Moment) -> io::Result<bool> {
        self.format.go_on_from(moment)
    }

    /// Completes the files, and puts them in their places.
    pub fn finish(self) -> io::Result<()> {
        self.complete()?.commit()
    }

    /// Completes the files, and leaves them to be put in their places together with others.
    pub(crate) fn complete(self) -> io::Result<CompleteFiles> {
        self.format.complete()
    }

    /// The files that it will replace or remove besides the one that was named, such as the notes beside a CSV file.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program asks"))]
    pub(crate) fn other_files(&self) -> Vec<PathBuf> {
        self.format.other_files()
    }
}
