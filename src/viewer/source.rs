use std::path::{Path, PathBuf};

use crate::Gpu;
use crate::model::validate::invalid;
use crate::platform::waiting::IN_BROWSER;
use crate::scene::{BuiltIn, Reader, Replacement, Scene, SceneError};

/// A page has 4 GiB of memory, and holds a scene and its world while it makes the next.
const MOST_IN_A_PAGE: usize = 1_000_000;

/// Where a window's scene comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A built-in scene, with a number of moving bodies or with as many as suit the adapter.
    BuiltIn(BuiltIn, Option<usize>),
    /// A scene file, which is read again whenever it, or a file that it names, is saved.
    File(PathBuf),
    /// Either of those, with some of its keys replaced. See [`with_replacements`](Self::with_replacements).
    #[non_exhaustive]
    Replaced(Box<Source>, Vec<Replacement>),
    /// A scene file as a reader of your own gives it, such as one that has the [files in memory](Reader::with_file).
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

    pub(super) fn bodies(&self) -> Option<usize> {
        if let Self::BuiltIn(_, bodies) = self { *bodies } else { None }
    }

    /// A browser tells of too little memory only when the device is past saving, so a size is refused before it is
    /// tried.
    pub(super) fn check_size(&self, gpu: &Gpu) -> crate::Result<()> {
        let most = most_bodies(gpu);
        match self.bodies().filter(|&bodies| bodies > most) {
            Some(bodies) => {
                Err(invalid("bodies", format!("is {bodies}, and this adapter holds at most {most} in a page")))
            }
            None => Ok(()),
        }
    }

    /// `is_slow` asks for a size at which a software adapter, or the reference, still moves.
    pub(super) fn load(&self, is_slow: bool) -> Result<Scene, SceneError> {
        self.load_with(is_slow, &[])
    }

    fn load_with(&self, is_slow: bool, replacements: &[Replacement]) -> Result<Scene, SceneError> {
        match self {
            Self::BuiltIn(scene, bodies) => scene.build_with(bodies.or(scene.bodies_to_watch(is_slow)), replacements),
            Self::File(path) => Scene::load_with(path, replacements),
            Self::Read(path, reader) => {
                Reader::clone(reader).with_replacements(replacements.iter().cloned()).load(path)
            }
            Self::Replaced(source, replacements) => source.load_with(is_slow, replacements),
        }
    }
}

/// The largest built-in scene that is tried.
pub fn most_bodies(gpu: &Gpu) -> usize {
    if IN_BROWSER { crate::gpu::most_heaped_bodies(gpu).min(MOST_IN_A_PAGE) } else { usize::MAX }
}
