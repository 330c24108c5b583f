//! Files that replace earlier ones only when they are whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};

/// A file that replaces its path only when it is [committed](Self::commit). Until then, and if it is dropped, what was
/// there stays as it was. A pipe or a device, which cannot be replaced, is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The temporary file, and where it is to go.
    pending: Option<(TempPath, PathBuf)>,
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A link is written through, not replaced.
fn destination(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Such as `log.partial.csv` for `log.csv`, or `log.partial-2.csv` if that is taken.
#[cfg(feature = "cli")]
pub fn free_name(path: &Path, word: &str) -> PathBuf {
    let numbered = |number: u64| {
        let mut extension =
            std::ffi::OsString::from(if number == 1 { word.to_owned() } else { format!("{word}-{number}") });
        path.extension().into_iter().for_each(|own| extension.extend([".".as_ref(), own]));
        path.with_extension(extension)
    };
    (1..).map(numbered).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// Begins the name of each of this process's temporary files and folders.
pub(crate) fn temporary_prefix() -> String {
    format!(".jostle-{}-", std::process::id())
}

/// Removes the unfinished files that this process has beside `path`. Dropping their writers does that too: this is for
/// a program that is about to exit without.
#[cfg(feature = "cli")]
pub fn remove_unfinished_beside(path: impl AsRef<Path>) {
    let paths = [path.as_ref(), &destination(path.as_ref())];
    let entries = paths.into_iter().filter_map(|path| folder_of(path).read_dir().ok()).flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&temporary_prefix())) {
        let _ = std::fs::remove_file(entry.path()).or_else(|_| std::fs::remove_dir_all(entry.path()));
    }
}

impl AtomicFile {
    /// Begins a file for `path`, in the same folder.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = destination(path.as_ref());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::options().write(true).open(path)?), pending: None });
        }

        let temporary = tempfile::Builder::new()
            .prefix(&temporary_prefix())
            .make_in(folder_of(&path), |path| File::create_new(path))?;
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
    pub fn commit(self) -> io::Result<()> {
        self.complete()?.commit()
    }

    /// Writes everything to the disk, and leaves the file to be put in its place together with others.
    pub fn complete(mut self) -> io::Result<CompleteFiles> {
        self.writer.flush()?;
        let Some((temporary, path)) = self.pending else { return Ok(CompleteFiles::default()) };
        self.writer.get_ref().sync_all()?;
        Ok(CompleteFiles { moves: vec![[temporary.to_path_buf(), path]], files: vec![temporary], ..Default::default() })
    }
}

/// Files that are whole on the disk, and wait to be [put in their places](Self::commit) together. Dropping it removes
/// them, and leaves the earlier files as they were.
#[derive(Debug, Default)]
#[must_use]
#[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only the writers gather several files"))]
pub struct CompleteFiles {
    /// Where each is, and where it is to go.
    pub(crate) moves: Vec<[PathBuf; 2]>,
    /// Earlier files that have no successor, and go.
    pub(crate) outdated: Vec<PathBuf>,
    /// These hold the new ones meanwhile.
    pub(crate) files: Vec<TempPath>,
    pub(crate) folders: Vec<TempDir>,
}

impl CompleteFiles {
    /// Adds more files.
    #[cfg(feature = "scene")]
    pub fn add(&mut self, other: Self) {
        self.moves.extend(other.moves);
        self.outdated.extend(other.outdated);
        self.files.extend(other.files);
        self.folders.extend(other.folders);
    }

    /// For one writer's files, after a failure: moves their places aside if they would replace or remove anything. The
    /// result is where the first will be, or the folder that has a series.
    #[cfg(feature = "cli")]
    pub fn spare_earlier(&mut self, named: &Path) -> PathBuf {
        if self.outdated.is_empty() && !self.moves.iter().any(|[_, place]| place.exists()) {
            return named.to_owned();
        }
        self.outdated.clear();
        if self.folders.is_empty() {
            // Notes would name the earlier file.
            self.moves.truncate(1);
            self.moves[0][1] = free_name(named, "partial");
            return self.moves[0][1].clone();
        }
        let folder = free_name(&named.with_extension(""), "partial");
        for [from, place] in &mut self.moves {
            let depth = if self.folders.iter().any(|staging| from.starts_with(staging.path())) { 2 } else { 1 };
            *place = folder.join(place.iter().skip(place.iter().count() - depth).collect::<PathBuf>());
        }
        folder
    }

    /// Puts every file in its place. If the disk has no room even for their names, none is.
    pub fn commit(self) -> io::Result<()> {
        // Only a new name can need room, so those go first, while they can still be taken back.
        let (replacing, new): (Vec<_>, Vec<_>) = self.moves.iter().partition(|[_, place]| place.is_file());
        for (done, [from, place]) in new.iter().enumerate() {
            if let Err(error) = std::fs::create_dir_all(folder_of(place)).and_then(|()| std::fs::rename(from, place)) {
                new[..done].iter().for_each(|[from, place]| _ = std::fs::rename(place, from));
                return Err(io::Error::new(error.kind(), format!("{}: {error}", place.display())));
            }
        }
        replacing.into_iter().try_for_each(|[from, place]| std::fs::rename(from, place))?;
        // Two writers of one series name the same files.
        self.outdated.iter().filter(|path| path.exists()).try_for_each(std::fs::remove_file)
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
