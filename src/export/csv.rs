//! CSV: a row for each body in each step. Every number reads back to the bits that it was written from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::earlier::{Moment, copy_rows};
use super::frame::{ENTRY, SHAPES};
use super::{Format, Frame, conventions};
use crate::Up;
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};
use crate::scene::format::notes::{LastSteps, path_beside};

const COLUMNS: [(&str, &str); 12] = [
    ("step", "The number of steps taken"),
    ("time", "s"),
    ("body", "The body's number in the scene, from 0"),
    ("x,y,z", "The body's origin, m"),
    ("qx,qy,qz,qw", "Its rotation, as a unit quaternion"),
    ("vx,vy,vz,wx,wy,wz", "The velocity of its centre of mass, m/s, and its spin in world axes, rad/s"),
    ("radius,hx,hy,hz", "Its radius and half extents, m; 0 where they do not apply. hy is also a half height"),
    ("mass", "kg; 0 for a kinematic body"),
    ("shape", SHAPES),
    ("entry", ENTRY),
    ("world", "The number of its world"),
    ("volume", "m³, which gives the size of a hull, a compound or a clump; 0 for a plane or a mesh"),
];

/// All but what RFC 3986 leaves unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Debug)]
pub struct Csv {
    file: AtomicFile,
    path: PathBuf,
    /// A pipe has none.
    notes: Option<AtomicFile>,
    steps: LastSteps,
    time_step: f64,
    up: Up,
}

pub fn header() -> String {
    COLUMNS.map(|columns| columns.0).join(",") + "\n"
}

pub fn write_rows(file: &mut impl Write, frame: &Frame<'_>) -> io::Result<()> {
    let moment = format!("{},{:?}", frame.states.step(), frame.states.time());
    for row in frame.moving() {
        // The debug form is the shortest that reads back, with an exponent where that is shorter.
        let (state, [x, y, z], (radius, half)) = (row.state, row.state.precise_position, row.sizes());
        write!(file, "{moment},{},{x:?},{y:?},{z:?}", row.number)?;
        for value in [&state.rotation[..], &state.linear_velocity, &state.angular_velocity, &[radius], &half]
            .into_iter()
            .flatten()
        {
            write!(file, ",{value:?}")?;
        }
        let volume = Some(row.body.volume() as f32).filter(|volume| volume.is_finite()).unwrap_or(0.0);
        writeln!(
            file,
            ",{:?},{},{},{},{volume:?}",
            row.mass() as f32,
            row.shape_number(),
            row.entry(),
            row.body.world()
        )?;
    }
    Ok(())
}

impl Csv {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = AtomicFile::create(path)?;
        file.write_all(header().as_bytes())?;
        let is_pipe = path.metadata().is_ok_and(|existing| !existing.is_file());
        let beside =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path_beside(path).display()));
        let notes = (!is_pipe).then(|| AtomicFile::create(path_beside(path)).map_err(beside)).transpose()?;
        Ok(Self { file, notes, steps: LastSteps::default(), path: path.to_owned(), time_step: 0.0, up: Up::Y })
    }
}

impl Format for Csv {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        (self.time_step, self.up) = (frame.time_step(), frame.up());
        self.steps.last_step = frame.states.step();
        if frame.moving().next().is_some() {
            self.steps.last_step_with_rows = frame.states.step();
        }
        write_rows(&mut self.file, frame)
    }

    fn go_on_from(&mut self, Moment { step, .. }: Moment) -> io::Result<bool> {
        let copied = copy_rows(&self.path, header().as_bytes(), step, step, &mut self.file)?;
        self.steps.last_step_with_rows = copied.flatten().unwrap_or(0);
        Ok(copied.is_some())
    }

    /// A CSV file has no room for notes, so they go beside it, where the W3C's model for tables looks for them.
    fn complete(self: Box<Self>) -> io::Result<CompleteFiles> {
        let mut files = self.file.complete()?;
        let Some(mut beside) = self.notes else { return Ok(files) };
        let name = percent_encode(self.path.file_name().unwrap_or_default().as_encoded_bytes(), RESERVED).to_string();
        let column =
            |name: &str, about: &str| serde_json::json!({ "name": name, "titles": name, "dc:description": about });
        let columns: Vec<_> =
            COLUMNS.iter().flat_map(|(names, about)| names.split(',').map(|name| column(name, about))).collect();
        let notes = serde_json::json!({
            "@context": "http://www.w3.org/ns/csvw",
            "url": name,
            "dc:description": format!("{} The time step is {:?} s.", conventions(self.up), self.time_step),
            "notes": [self.steps],
            "tableSchema": { "columns": columns },
        });
        writeln!(beside, "{notes:#}")?;
        files.add(beside.complete()?);
        Ok(files)
    }

    fn other_files(&self) -> Vec<PathBuf> {
        self.notes.iter().map(|_| path_beside(&self.path)).collect()
    }
}
