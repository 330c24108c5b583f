//! NumPy's archive. Bodies come and go, so the steps' rows follow each other, and `frame_start` says where each begins.

use std::io::{self, Write};
use std::path::Path;

use bytemuck::bytes_of;
use npyz::{DType, WriteOptions, WriterBuilder};

use super::frame::SHAPES;
use super::spool::Spool;
use super::{Format, Frame, conventions};
use crate::Up;
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};

/// Each array's name, its type, and the numbers in a row if that is more than one.
const BY_FRAME: [(&str, &str, Option<u64>); 3] =
    [("step", "i8", None), ("time", "f8", None), ("frame_start", "i8", None)];
const BY_ROW: [(&str, &str, Option<u64>); 11] = [
    ("body", "i8", None),
    ("position", "f8", Some(3)),
    ("rotation", "f4", Some(4)),
    ("linear_velocity", "f4", Some(3)),
    ("angular_velocity", "f4", Some(3)),
    ("radius", "f4", None),
    ("half_extents", "f4", Some(3)),
    ("mass", "f8", None),
    ("shape", "u1", None),
    ("entry", "i8", None),
    ("world", "u4", None),
];
const BYTE_ORDER: char = if cfg!(target_endian = "little") { '<' } else { '>' };

#[derive(Debug)]
pub struct Npz {
    file: AtomicFile,
    /// By `BY_FRAME`, and then by `BY_ROW`.
    spools: Vec<Spool>,
    frames: u64,
    rows: u64,
    time_step: f64,
    up: Up,
}

/// The array's bytes are to follow.
fn write_header(archive: &mut impl Write, kind: &str, shape: &[u64]) -> io::Result<()> {
    let kind = format!("{BYTE_ORDER}{kind}").parse().map_err(io::Error::other)?;
    WriteOptions::new_header_only().dtype(DType::Plain(kind)).shape(shape).writer(archive).write_header_only().map(drop)
}

impl Npz {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = AtomicFile::create(path)?;
        let spools = (0..BY_FRAME.len() + BY_ROW.len()).map(|_| Spool::beside(path)).collect::<io::Result<_>>()?;
        Ok(Self { file, spools, frames: 0, rows: 0, time_step: 0.0, up: Up::Y })
    }
}

fn append(spools: &mut [Spool], values: &[&[u8]]) -> io::Result<()> {
    spools.iter_mut().zip(values).try_for_each(|(spool, bytes)| spool.0.write_all(bytes))
}

impl Format for Npz {
    fn write(&mut self, frame: &Frame<'_>) -> io::Result<()> {
        append(
            &mut self.spools,
            &[bytes_of(&frame.states.step()), bytes_of(&frame.states.time()), bytes_of(&self.rows)],
        )?;
        (self.frames, self.time_step, self.up) = (self.frames + 1, frame.time_step(), frame.up());
        for row in frame.moving() {
            let (state, (radius, half), mass) = (row.state, row.sizes(), row.mass());
            let motion = [
                bytes_of(&state.precise_position),
                bytes_of(&state.rotation),
                bytes_of(&state.linear_velocity),
                bytes_of(&state.angular_velocity),
            ];
            let [position, rotation, linear, angular] = motion;
            let shape = [row.shape_number()];
            append(
                &mut self.spools[BY_FRAME.len()..],
                &[
                    bytes_of(&row.number),
                    position,
                    rotation,
                    linear,
                    angular,
                    bytes_of(&radius),
                    bytes_of(&half),
                    bytes_of(&mass),
                    &shape,
                    bytes_of(&row.entry()),
                    bytes_of(&row.body.world()),
                ],
            )?;
            self.rows += 1;
        }
        Ok(())
    }

    fn complete(mut self: Box<Self>) -> io::Result<CompleteFiles> {
        // The last frame's end is there too.
        append(&mut self.spools[2..], &[bytes_of(&self.rows)])?;
        let lengths = [self.frames, self.frames, self.frames + 1].into_iter().chain(std::iter::repeat(self.rows));
        let mut archive = zip::ZipWriter::new_stream(&mut self.file);
        let options = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored)
            .large_file(true);
        for (((name, kind, width), length), spool) in BY_FRAME.into_iter().chain(BY_ROW).zip(lengths).zip(self.spools) {
            archive.start_file(format!("{name}.npy"), options)?;
            write_header(&mut archive, kind, &[length].into_iter().chain(width).collect::<Vec<_>>())?;
            spool.pour_into(&mut archive)?;
        }
        let about = format!("{} Quaternions are [x, y, z, w]. Shapes are {SHAPES}.", conventions(self.up));
        let letters: Vec<_> = about.chars().map(u32::from).collect();
        for (name, kind, bytes) in [
            ("time_step", "f8", bytes_of(&self.time_step)),
            ("conventions", &format!("U{}", letters.len()), bytemuck::cast_slice(&letters)),
        ] {
            archive.start_file(format!("{name}.npy"), options)?;
            write_header(&mut archive, kind, &[])?;
            archive.write_all(bytes)?;
        }
        archive.finish()?;
        self.file.complete()
    }
}
