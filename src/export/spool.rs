//! Bytes that wait on the disk for their place in a file, so that they take no memory.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use crate::platform::atomic_file::folder_of;

#[derive(Debug)]
pub struct Spool(pub BufWriter<File>);

impl Spool {
    /// Beside the output: the system's temporary folder may be small, or be memory.
    pub fn beside(path: &Path) -> io::Result<Self> {
        Ok(Self(BufWriter::with_capacity(
            1 << 16,
            tempfile::tempfile_in(folder_of(path)).or_else(|_| tempfile::tempfile())?,
        )))
    }

    pub fn pour_into(self, output: &mut impl Write) -> io::Result<()> {
        let mut file = self.0.into_inner()?;
        file.rewind()?;
        io::copy(&mut file, output).map(drop)
    }
}
