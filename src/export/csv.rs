//! CSV: a row for each body in each step. Every number reads back to the bits that it was written from.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::frame::{ENTRY, SHAPES};
use super::{Format, Frame, conventions};
use crate::Up;
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};

const COLUMNS: [(&str, &str); 11] = [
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
];

#[derive(Debug)]
pub struct Csv {
    file: AtomicFile,
    path: PathBuf,
    time_step: f64,
    up: Up,
}

pub fn write_header(file: &mut impl Write) -> io::Result<()> {
    writeln!(file, "{}", COLUMNS.map(|columns| columns.0).join(","))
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
        writeln!(file, ",{:?},{},{},{}", row.mass() as f32, row.shape_number(), row.entry(), row.body.world())?;
    }
    Ok(())
}

impl Csv {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = AtomicFile::create(path)?;
        write_header(&mut file)?;
        Ok(Self { file, path: path.to_owned(), time_step: 0.0, up: Up::Y })
    }
}

impl Format for Csv {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        (self.time_step, self.up) = (frame.time_step(), frame.up());
        write_rows(&mut self.file, frame)
    }

    /// A CSV file has no room for notes, so they go beside it, where the W3C's model for tables looks for them.
    fn complete(self: Box<Self>) -> io::Result<CompleteFiles> {
        let (mut others, mut files) = (self.other_files(), self.file.complete()?);
        let Some(beside) = others.pop() else { return Ok(files) };
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let column =
            |name: &str, about: &str| serde_json::json!({ "name": name, "titles": name, "dc:description": about });
        let columns: Vec<_> =
            COLUMNS.iter().flat_map(|(names, about)| names.split(',').map(|name| column(name, about))).collect();
        let notes = serde_json::json!({
            "@context": "http://www.w3.org/ns/csvw",
            "url": name,
            "dc:description": format!("{} The time step is {:?} s.", conventions(self.up), self.time_step),
            "tableSchema": { "columns": columns },
        });
        let mut beside = AtomicFile::create(beside)?;
        writeln!(beside, "{notes:#}")?;
        files.add(beside.complete()?);
        Ok(files)
    }

    /// A pipe has no notes.
    fn other_files(&self) -> Vec<PathBuf> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let is_pipe = self.path.metadata().is_ok_and(|existing| !existing.is_file());
        if is_pipe { Vec::new() } else { vec![self.path.with_file_name(format!("{name}-metadata.json"))] }
    }
}
