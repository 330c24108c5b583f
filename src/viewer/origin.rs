//! What a run starts from, and starts from again when it is reset.

use std::path::{Path, PathBuf};

use super::dropped::listed;
use super::file_kinds::{Kind, named_by};
use super::gauge::Gauge;
use super::pour::poured;
use crate::scene::{Reader, Run, Scene, SceneError};
use crate::{Gpu, Result};

pub enum Origin {
    Scene(Box<Scene>),
    SavedWorld(Vec<u8>),
}

impl Origin {
    pub fn read(reader: &Reader, path: &Path, gauge: Gauge) -> Result<Self, SceneError> {
        let scene = match Kind::of(&reader.files, path) {
            Some(Kind::SavedWorld) => return reader.files.read(path).map(Self::SavedWorld),
            Some(Kind::Model) => poured(reader, path, gauge),
            _ => reader.load(path),
        };
        // Reading stops at the first file that is missing.
        scene.map(|scene| Self::Scene(scene.into())).map_err(|mut error| {
            let missing: Vec<_> =
                named_by(&reader.files, path).into_iter().filter(|file| !reader.files.has(file)).collect();
            if missing.len() > 1 {
                error.cause += &format!("; {} files are missing: {}", missing.len(), listed(&missing));
            }
            error
        })
    }

    pub fn scene(&self) -> Option<&Scene> {
        if let Self::Scene(scene) = self { Some(scene) } else { None }
    }

    /// The tables and meshes that it was read from.
    pub fn files(&self) -> &[PathBuf] {
        self.scene().map_or(&[], |scene| &scene.files)
    }

    pub fn start(&self, gpu: Option<&Gpu>) -> Result<Run> {
        match self {
            Self::Scene(scene) => scene.start(gpu),
            Self::SavedWorld(bytes) => Run::from_bytes(gpu, bytes),
        }
    }
}
