//! The list of contacts, as a table or as lines for ParaView.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::{DVec3, Quat, Vec3};

use super::earlier::{Moment, copy_rows};
use super::extension_of;
use super::log::failure;
use super::vtk::{Grid, Series, array};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};
use crate::scene::Run;
use crate::{BodyId, BodyKind, ContactLoad, Result, World};

const HEADER: &[u8] = b"step,time,first,second,x,y,z,nx,ny,nz,overlap,fx,fy,fz\n";

#[derive(Debug)]
enum Files {
    Csv(AtomicFile),
    Vtk(Box<Series>),
}

/// Writes the [contacts and their forces](World::read_contact_loads) of chosen steps. No earlier file is touched until it
/// is [finished](Self::finish).
#[derive(Debug)]
pub struct ContactRecorder {
    files: Files,
    path: PathBuf,
}

/// A contact, and the numbers of its bodies.
type Numbered = ([u64; 2], ContactLoad);

/// Each contact is a line between the centres of its dynamic bodies, or from one to the point on a wall.
fn lines_of(world: &mut World, contacts: &[Numbered]) -> Result<Grid> {
    let (states, periods) = (world.read_states().wait()?, world.settings().periods());
    let end = |id: BodyId, point: DVec3| {
        let (body, state) = (world.definition(id)?, states.get(id)?);
        let centre = DVec3::from(state.precise_position)
            + (Quat::from_array(state.rotation) * Vec3::from(body.centre_of_mass())).as_dvec3();
        Ok(if body.kind() == BodyKind::Dynamic { point + periods.shortest(centre - point) } else { point }.to_array())
    };
    let loads = || contacts.iter().map(|contact| contact.1);
    let points = loads().flat_map(|load| load.bodies.map(|id| end(id, load.point.into()))).collect::<Result<_>>()?;
    let cell_data = vec![
        array("first", "Int64", contacts.iter().map(|contact| [contact.0[0]])),
        array("second", "Int64", contacts.iter().map(|contact| [contact.0[1]])),
        array("point", "Float64", loads().map(|load| load.point)),
        array("normal", "Float32", loads().map(|load| load.normal)),
        array("overlap", "Float32", loads().map(|load| [load.overlap])),
        array("force", "Float32", loads().map(|load| load.force)),
        array("normal_force", "Float32", loads().map(|load| [Vec3::from(load.force).dot(load.normal.into())])),
    ];
    Ok(Grid { points, corners: 2, cell_data, ..Grid::default() })
}

impl ContactRecorder {
    /// The extension chooses the format: `csv`, `pvd` or `vtu`. Any other is an error of the kind
    /// [`InvalidInput`](io::ErrorKind::InvalidInput).
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let files = match &*extension_of(path) {
            "csv" => {
                let mut file = AtomicFile::create(path)?;
                file.write_all(HEADER)?;
                Files::Csv(file)
            }
            "pvd" | "vtu" => Files::Vtk(Box::new(Series::create(path, &["contacts"])?)),
            _ => return Err(io::Error::new(io::ErrorKind::InvalidInput, "the name must end in .csv, .pvd or .vtu")),
        };
        Ok(Self { files, path: path.to_owned() })
    }

    /// Adds the present contacts. It waits for the GPU.
    pub fn write(&mut self, run: &mut Run) -> Result<()> {
        let loads = run.world.read_contact_loads().wait()?;
        let contacts: Vec<_> = loads.into_iter().map(|load| (load.bodies.map(|id| run.number(id)), load)).collect();
        self.add(&mut run.world, &contacts)
    }

    /// As [`write`](Self::write), for a world that is no scene's. Bodies go by their [serial numbers](World::serial_number).
    pub fn write_world(&mut self, world: &mut World) -> Result<()> {
        let numbered = |load: ContactLoad, world: &World| {
            (load.bodies.map(|id| world.serial_number(id).unwrap_or(u64::MAX)), load)
        };
        let contacts: Vec<_> =
            world.read_contact_loads().wait()?.into_iter().map(|load| numbered(load, world)).collect();
        self.add(world, &contacts)
    }

    fn add(&mut self, world: &mut World, contacts: &[Numbered]) -> Result<()> {
        let (step, time) = (world.steps(), world.time());
        let outcome = match &mut self.files {
            Files::Csv(file) => contacts.iter().try_for_each(|([first, second], load)| {
                let [x, y, z] = load.point;
                write!(file, "{step},{time:?},{first},{second},{x:?},{y:?},{z:?}")?;
                [&load.normal[..], &[load.overlap], &load.force]
                    .into_iter()
                    .flatten()
                    .try_for_each(|value| write!(file, ",{value:?}"))?;
                writeln!(file)
            }),
            Files::Vtk(series) => {
                let lines = lines_of(world, contacts)?;
                series.write(0, step, world.settings(), lines).and_then(|()| series.end_step(time))
            }
        };
        outcome.map_err(|error| failure(&self.path, error))
    }

    /// As `Recorder::go_on_from`.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program asks"))]
    pub(crate) fn go_on_from(&mut self, moment: Moment) -> io::Result<bool> {
        match &mut self.files {
            Files::Csv(file) => Ok(copy_rows(&self.path, HEADER, moment.step, moment.step, file)?.is_some()),
            Files::Vtk(series) => series.go_on_from(moment),
        }
    }

    /// Completes the files, and puts them in their places.
    pub fn finish(self) -> io::Result<()> {
        self.complete()?.commit()
    }

    /// Completes the files, and leaves them to be put in their places together with others.
    pub(crate) fn complete(self) -> io::Result<CompleteFiles> {
        match self.files {
            Files::Csv(file) => file.complete(),
            Files::Vtk(series) => series.complete(),
        }
    }

    /// The files that it will replace or remove besides the one that was named.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program asks"))]
    pub(crate) fn other_files(&self) -> Vec<PathBuf> {
        if let Files::Vtk(series) = &self.files { series.other_files() } else { Vec::new() }
    }
}
