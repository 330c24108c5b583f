use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// A file that replaces its path only when it is [committed](Self::commit). Until then, and if it is dropped, what was
/// there stays as it was. A pipe or a device, which cannot be replaced, is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The temporary file, and where it is to go.
    pending: Option<(tempfile::TempPath, PathBuf)>,
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl AtomicFile {
    /// Begins a file for `path`, in the same folder.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        // A link is written through, not replaced.
        let path = path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::options().write(true).open(path)?), pending: None });
        }

        let temporary =
            tempfile::Builder::new().prefix(".jostle-").make_in(folder_of(&path), |path| File::create_new(path))?;
        let (file, temporary) = temporary.into_parts();
        if let Some(metadata) = existing {
            if metadata.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { writer: BufWriter::with_capacity(1 << 16, file), pending: Some((temporary, path)) })
    }

    /// Writes everything to the disk and puts the file in its place.
    pub fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        let Some((temporary, path)) = self.pending else { return Ok(()) };
        self.writer.get_ref().sync_all()?;
        drop(self.writer);
        temporary.persist(path).map_err(|error| error.error)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
