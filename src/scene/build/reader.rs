//! From a scene's file or text to the scene.

use std::path::{Path, PathBuf};

use super::expand;
use super::shapes::{Interruption, Maker};
use crate::scene::format::files::Files;
use crate::scene::format::robot::is_robot;
use crate::scene::format::syntax::Syntax;
use crate::scene::format::{file, locate, replace, syntax, text};
use crate::scene::{Replacement, Scene, SceneError, WarningKind};

/// Reads scenes with some of their values or files replaced.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    replacements: Vec<Replacement>,
    pub(crate) files: Files,
    /// In place of a world's own limit.
    pub(crate) most_bodies: Option<usize>,
    interruption: Interruption,
}

impl Reader {
    /// Replaces these values, in order.
    pub fn with_replacements(mut self, replacements: impl IntoIterator<Item = Replacement>) -> Self {
        self.replacements.extend(replacements);
        self
    }

    /// Reads `copy` in place of `original`, which is the scene's path or one of its [files](Scene::files) and need not
    /// exist. So a scene can run on another machine than its own.
    pub fn with_stand_in(mut self, original: impl Into<PathBuf>, copy: impl Into<PathBuf>) -> Self {
        self.files.stand_ins.insert(original.into(), copy.into());
        self
    }

    /// Takes these bytes for the file at `path`, in place of any given for it before. A reader that has such files
    /// reads none from the disk. One that a scene names is matched by the end of its path, in any case, so bare names
    /// will do.
    pub fn with_file(mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        let path = path.into();
        self.files.in_memory.retain(|file| file.0 != path);
        self.files.in_memory.push((path, bytes.into().into()));
        self
    }

    /// Asks this often while it makes a fill, which can take long, and gives up with an error once it says so.
    pub fn with_interruption(self, is_interrupted: fn() -> bool) -> Self {
        Self { interruption: Interruption(Some(is_interrupted)), ..self }
    }

    /// Reads a `.toml` or `.json` file, or a robot's `.urdf` or `.xml`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Scene, SceneError> {
        let path = path.as_ref();
        let load = || {
            if is_robot(path) {
                return self.load_robot(path);
            }
            let syntax = Syntax::of(path)?;
            let text = text::decode_whole(&self.files.read(self.files.stand_in(path))?)?;
            if text.trim().is_empty() {
                return Err(SceneError::new("is empty"));
            }
            self.parse(&text, syntax, path.parent().unwrap_or(Path::new("")))
        };
        let mut scene = load().map_err(|error| error.in_file(path))?;
        scene.warnings.iter_mut().for_each(|warning| _ = warning.file.get_or_insert_with(|| path.to_owned()));
        Ok(scene)
    }

    /// Reads JSON text. The files that it names are sought in `folder`.
    pub fn read_json(&self, text: &str, folder: impl AsRef<Path>) -> Result<Scene, SceneError> {
        self.parse(text, Syntax::Json, folder.as_ref())
    }

    /// It is the one entry of `robots` in a scene that has its settings, so that keys are replaced as in any other.
    fn load_robot(&self, path: &Path) -> Result<Scene, SceneError> {
        let mut maker = self.maker(path.parent().unwrap_or(Path::new("")));
        maker.robots.is_scene = true;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let robot = maker.robot_file(&name).map(|index| &maker.robots.files[index].robot)?;
        let text = serde_json::json!({
            "settings": { "up": "z", "time_step": robot.time_step, "gravity": robot.gravity.map(|own| own.to_array()) },
            "robots": [{ "file": name, "fixed": robot.is_urdf }],
        });
        let scene = self.expand(&text.to_string(), Syntax::Json, &mut maker);
        scene.map_err(|error| maker.robots.fault.unwrap_or(SceneError { line: None, ..error }))
    }

    fn maker(&self, folder: &Path) -> Maker {
        let mut maker = Maker::new(folder, self.files.clone());
        maker.interruption = self.interruption;
        maker.most_bodies = self.most_bodies.unwrap_or(maker.most_bodies);
        maker
    }

    pub(in crate::scene) fn parse(&self, text: &str, syntax: Syntax, folder: &Path) -> Result<Scene, SceneError> {
        self.expand(text, syntax, &mut self.maker(folder))
    }

    fn expand(&self, text: &str, syntax: Syntax, maker: &mut Maker) -> Result<Scene, SceneError> {
        // The file's own mistakes come first, with their lines.
        let own = syntax::parse(text, syntax)?;
        let is_replaced = !self.replacements.is_empty() && own.version.is_none_or(|version| version <= file::VERSION);
        let (file, paths) =
            if is_replaced { replace::replaced(text, syntax, &self.replacements)? } else { (own, Vec::new()) };
        let locate = |fault: locate::Fault| replace::blame(fault.locate(text, syntax), &paths);
        let (mut scene, idle_keys) = expand::scene(file, maker).map_err(locate)?;
        scene.warnings.extend(idle_keys.into_iter().map(|fault| locate(fault).into_warning(WarningKind::IdleKey)));
        Ok(scene)
    }
}
