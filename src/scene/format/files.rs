//! Where a scene's files are read from: the disk, or memory.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::scene::error::SceneError;

/// Room for about two million bodies written out one by one.
pub const MOST_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// The copy to read in place of each file that is elsewhere.
    pub stand_ins: HashMap<PathBuf, PathBuf>,
    /// If there are any, the disk is left alone.
    pub in_memory: Vec<(PathBuf, Arc<[u8]>)>,
}

fn too_large() -> SceneError {
    SceneError::new(format!("is larger than the limit of {} MiB", MOST_BYTES >> 20))
}

/// In any case, and in whatever folders.
#[cfg(feature = "viewer")]
pub fn have_one_name(one: &Path, other: &Path) -> bool {
    one.file_name().zip(other.file_name()).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
}

impl Files {
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, SceneError> {
        if self.in_memory.is_empty() {
            return from_disk(path);
        }
        let bytes = &self.in_memory(path)?.1;
        if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes.to_vec()) }
    }

    /// The file that is read for it.
    pub fn stand_in<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.stand_ins.get(path).map_or(path, PathBuf::as_path)
    }

    /// Whether that is there, and is no pipe or device.
    pub fn is_there(&self, path: &Path) -> bool {
        let path = self.stand_in(path);
        if self.in_memory.is_empty() { path.is_file() } else { self.in_memory(path).is_ok() }
    }

    /// Files that are handed over one by one lose their folders. So the path that agrees furthest from its end is taken.
    fn in_memory(&self, path: &Path) -> Result<&(PathBuf, Arc<[u8]>), SceneError> {
        let agreement = |other: &Path| {
            let parts = path.iter().rev().zip(other.iter().rev());
            (other == path, parts.take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count())
        };
        let best = self.in_memory.iter().map(|file| agreement(&file.0)).max().filter(|best| best.1 > 0);
        match self.in_memory.iter().filter(|file| Some(agreement(&file.0)) == best).collect::<Vec<_>>()[..] {
            [] => Err(SceneError::new("is not among the files that were given: add it")),
            [file] => Ok(file),
            [(one, _), (other, _), ..] => {
                Err(SceneError::new(format!("could be either of {} and {}", one.display(), other.display())))
            }
        }
    }
}

#[cfg(feature = "viewer")]
impl Files {
    /// Of those in memory.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.in_memory.iter().map(|file| file.0.as_path())
    }

    /// Of those in memory.
    pub fn bytes(&self) -> u64 {
        self.in_memory.iter().map(|file| file.1.len() as u64).sum()
    }

    pub fn has(&self, path: &Path) -> bool {
        if self.in_memory.is_empty() { path.exists() } else { self.paths().any(|own| have_one_name(own, path)) }
    }

    /// The file in memory that would be read for `path`.
    pub fn found_for(&self, path: &Path) -> Option<&Path> {
        self.in_memory(path).ok().map(|file| file.0.as_path())
    }

    /// It reads no more than that.
    pub fn begins_with(&self, path: &Path, start: &[u8]) -> bool {
        if !self.in_memory.is_empty() {
            return self.in_memory(path).is_ok_and(|file| file.1.starts_with(start));
        }
        let mut first = vec![0; start.len()];
        path.is_file()
            && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut first)).is_ok()
            && first == start
    }

    pub fn forget_namesakes(&mut self, others: &Self) {
        self.in_memory.retain(|file| !others.paths().any(|other| have_one_name(other, &file.0)));
    }

    /// Each newer file takes the place of all that have its name.
    pub fn with_newer(mut self, newer: &Self) -> Self {
        self.forget_namesakes(newer);
        self.in_memory.extend(newer.in_memory.iter().cloned());
        self
    }
}

fn from_disk(path: &Path) -> Result<Vec<u8>, SceneError> {
    let unreadable = |error: std::io::Error| SceneError::new(format!("cannot be read: {error}"));
    let file = std::fs::File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MOST_BYTES {
        return Err(too_large());
    }
    // A pipe has no length to ask for.
    let mut bytes = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MOST_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

#[test]
fn file_in_memory_is_found_by_the_end_of_its_path() {
    let file = |name: &str| (name.into(), name.as_bytes().into());
    let files = Files { in_memory: ["Bin.STL", "old/lid.stl", "new/lid.stl"].map(file).into(), ..Files::default() };
    let found = |path: &str| {
        files.read(path.as_ref()).map_or_else(|error| error.cause, |bytes| String::from_utf8(bytes).unwrap())
    };
    assert_eq!(found("../meshes/bin.stl"), "Bin.STL");
    assert_eq!(found("plant/new/lid.stl"), "new/lid.stl");
    assert_eq!(found("lid.stl"), "could be either of old/lid.stl and new/lid.stl");
    assert!(found("Cargo.toml").starts_with("is not among"));
}
