use std::path::PathBuf;

use crate::scene::{BuiltIn, Scene, SceneError};

/// Where a window's scene comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A built-in scene, with a number of moving bodies or with as many as suit the adapter.
    BuiltIn(BuiltIn, Option<usize>),
    /// A scene file, which is read again whenever it, or a file that it names, is saved.
    File(PathBuf),
}

impl Source {
    pub(super) fn name(&self) -> String {
        match self {
            Self::BuiltIn(scene, _) => scene.name().to_owned(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    pub(super) fn bodies(&self) -> Option<usize> {
        if let Self::BuiltIn(_, bodies) = self { *bodies } else { None }
    }

    /// `is_slow` asks for a size at which a software adapter, or the reference, still moves.
    pub(super) fn load(&self, is_slow: bool) -> Result<Scene, SceneError> {
        match self {
            Self::BuiltIn(scene, bodies) => scene.build(bodies.or(scene.bodies_to_watch(is_slow))),
            Self::File(path) => Scene::load(path),
        }
    }
}
