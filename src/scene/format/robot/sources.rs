//! The files that a description was read from, and whether they are still as they were.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::scene::format::files::Files;

/// A file up to this size is known by its bytes, as it may be written twice within one tick of the disk's clock.
const SMALL_BYTES: u64 = 256 << 10;

#[derive(Debug, PartialEq)]
enum Stamp {
    Missing,
    /// The file that stands for it, and its checksum or else its length and time.
    Summed(PathBuf, u32),
    Dated(PathBuf, u64, Option<SystemTime>),
}

impl Stamp {
    fn of(files: &Files, path: &Path) -> Self {
        let own = files.stand_in(path);
        match files.in_memory.is_empty().then(|| own.metadata()) {
            _ if !files.is_there(path) => Self::Missing,
            Some(Ok(about)) if about.len() > SMALL_BYTES => {
                Self::Dated(own.canonicalize().unwrap_or_default(), about.len(), about.modified().ok())
            }
            _ => files.read(own).map_or(Self::Missing, |bytes| Self::Summed(own.into(), crc32fast::hash(&bytes))),
        }
    }
}

#[derive(Debug, Default)]
pub struct Sources {
    /// The robot's own file first.
    pub read: Vec<PathBuf>,
    /// Of those, and of the places where one was sought in vain.
    stamps: HashMap<PathBuf, Stamp>,
}

impl Sources {
    pub(super) fn note(&mut self, files: &Files, path: &Path) {
        self.stamps.entry(path.into()).or_insert_with(|| Stamp::of(files, path));
    }

    pub fn are_unchanged(&self, files: &Files) -> bool {
        self.stamps.iter().all(|(path, stamp)| Stamp::of(files, path) == *stamp)
    }
}
