use std::path::{Path, PathBuf};

use super::file_kinds::Kind;
use super::gauge::Gauge;
use super::origin::Origin;
use crate::scene::format::files::Files;
use crate::scene::{BuiltIn, Reader, Replacement, SceneError};

/// Where a window's scene comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A built-in scene, with a number of moving bodies or with as many as suit the adapter.
    BuiltIn(BuiltIn, Option<usize>),
    /// A scene file, a model to pour or a saved world. It is read again whenever it, or a file that it names, is saved.
    File(PathBuf),
    /// Either of those, with some of its keys replaced. See [`with_replacements`](Self::with_replacements).
    #[non_exhaustive]
    Replaced(Box<Source>, Vec<Replacement>),
    /// Such a file as a reader of your own gives it, such as one that has the [files in memory](Reader::with_file).
    Read(PathBuf, Box<Reader>),
}

impl Source {
    /// Has these keys replaced whenever the scene is read.
    #[must_use]
    pub fn with_replacements(self, replacements: Vec<Replacement>) -> Self {
        match self {
            _ if replacements.is_empty() => self,
            Self::Replaced(source, earlier) => Self::Replaced(source, [earlier, replacements].concat()),
            _ => Self::Replaced(Box::new(self), replacements),
        }
    }

    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn(..) => None,
            Self::File(path) | Self::Read(path, _) => Some(path),
            Self::Replaced(source, _) => source.file(),
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::Replaced(source, _) => source.name(),
            Self::BuiltIn(scene, _) => scene.name().to_owned(),
            Self::File(path) | Self::Read(path, _) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }

    /// Whether its size is to suit the adapter.
    pub(super) fn needs_gauge(&self) -> bool {
        match self {
            Self::BuiltIn(scene, bodies) => bodies.is_none() && scene.default_bodies().is_some(),
            Self::File(path) => Kind::of(&Files::default(), path) == Some(Kind::Model),
            Self::Read(path, reader) => Kind::of(&reader.files, path) == Some(Kind::Model),
            Self::Replaced(source, _) => source.needs_gauge(),
        }
    }

    /// Whether it is a model or a saved world, which only the viewer plays.
    #[cfg(feature = "cli")]
    pub(crate) fn is_no_scene(&self) -> bool {
        self.file().and_then(|path| Kind::of(&Files::default(), path)).is_some_and(|kind| !kind.is_scene())
    }

    /// The number of bodies that a built-in scene is made for, if it can be scaled.
    pub(super) fn size(&self, gauge: Gauge) -> Option<usize> {
        match self {
            Self::BuiltIn(scene, bodies) => bodies.or(gauge.size_of(*scene)),
            Self::Replaced(source, _) => source.size(gauge),
            _ => None,
        }
    }

    /// A file that makes more than `most` bodies is refused.
    pub(super) fn load(&self, gauge: Gauge, most: usize) -> Result<Origin, SceneError> {
        self.load_with(gauge, most, &[])
    }

    fn load_with(&self, gauge: Gauge, most: usize, replacements: &[Replacement]) -> Result<Origin, SceneError> {
        let read = |path: &Path, reader: Reader| {
            let mut reader = reader.with_replacements(replacements.iter().cloned());
            reader.most_bodies = Some(most);
            Origin::read(&reader, path, gauge)
        };
        match self {
            Self::BuiltIn(scene, _) => {
                scene.build_with(self.size(gauge), replacements).map(|scene| Origin::Scene(scene.into()))
            }
            Self::File(path) => read(path, Reader::default()),
            Self::Read(path, reader) => read(path, Reader::clone(reader)),
            Self::Replaced(source, replacements) => source.load_with(gauge, most, replacements),
        }
    }
}
