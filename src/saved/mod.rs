//! The file that a world is saved in. `docs/saved-worlds.md` gives the layout, and says how to change it.
//!
//! Each version is structures of its own. A file is read as its version, migrated to the newest, and only then
//! converted to the engine's types, which are therefore free to change.

mod definitions;
mod looks;
mod robots;
mod states;
pub mod twins;
mod version_1;
mod version_2;
mod version_3;
pub mod version_4;

use std::io::{self, Read};

pub use definitions::ShapeTable;
pub use version_4 as newest;

use crate::model::{Error, Result};

pub const MAGIC: &[u8; 8] = b"JOSTLE\r\n";
const VERSION: u32 = 4;
const HEADER_BYTES: usize = 24;

pub fn damaged(what: impl std::fmt::Display) -> Error {
    Error::SavedWorld(format!("it is damaged: {what}"))
}

/// Those of the values that are not the default.
pub fn sparse<T: Default + PartialEq>(values: impl Iterator<Item = (u32, T)>) -> newest::Sparse<T> {
    values.filter(|entry| entry.1 != T::default()).collect()
}

pub fn value_at<T: Default + Clone>(values: &newest::Sparse<T>, index: u32) -> T {
    values.binary_search_by_key(&index, |entry| entry.0).map_or_else(|_| T::default(), |found| values[found].1.clone())
}

pub fn encode(world: &newest::World) -> io::Result<Vec<u8>> {
    let contents = borsh::to_vec(world)?;
    let header = borsh::to_vec(&(MAGIC, VERSION, crc32fast::hash(&contents), contents.len() as u64))?;
    Ok([header, contents].concat())
}

pub fn decode(bytes: &[u8]) -> Result<newest::World> {
    let ((version, checksum, length), contents) = (header(bytes)?, &bytes[HEADER_BYTES..]);
    if (contents.len() as u64) < length {
        return Err(Error::SavedWorld(format!("it is cut short, at {} of {length} bytes", contents.len())));
    }
    if contents.len() as u64 > length || crc32fast::hash(contents) != checksum {
        return Err(damaged("its checksum does not match"));
    }
    let from_third = |world: version_3::World| newest::World::from(world);
    let from_second = |world: version_2::World| from_third(world.into());
    let from_first = |world: version_1::World| from_second(world.into());
    match version {
        1 => borsh::from_slice(contents).map(from_first),
        2 => borsh::from_slice(contents).map(from_second),
        3 => borsh::from_slice(contents).map(from_third),
        _ => borsh::from_slice(contents),
    }
    .map_err(damaged)
}

/// Reads only as much as the header speaks of, so that a huge file of another kind is refused at once.
pub fn read(mut file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    file.take(header(&bytes).map_or(0, |(.., length)| length.saturating_add(1))).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The version, and the checksum and length of what follows the header.
fn header(bytes: &[u8]) -> Result<(u32, u32, u64)> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Error::SavedWorld("it does not begin as one".into()));
    }
    let fields =
        bytes.get(MAGIC.len()..HEADER_BYTES).and_then(|fields| borsh::from_slice::<(u32, u32, u64)>(fields).ok());
    match fields.ok_or_else(|| Error::SavedWorld(format!("it is cut short, at {} bytes", bytes.len())))? {
        fields @ (1..=VERSION, ..) => Ok(fields),
        (0, ..) => Err(damaged("its version is 0")),
        (version, ..) => Err(Error::SavedWorld(format!(
            "it is version {version}, from a newer release; this one reads up to version {VERSION}"
        ))),
    }
}
