//! Keeps what was made of a robot's file for as long as a scene has it, so that the worlds of a batch read it once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::template::{Template, Use};
use crate::scene::format::files::Files;
use crate::scene::format::robot::description::Description;
use crate::scene::format::robot::{self, Outcome, Sources};

static SHELF: Mutex<Vec<Weak<RobotFile>>> = Mutex::new(Vec::new());

pub struct RobotFile {
    pub path: PathBuf,
    pub sources: Sources,
    pub robot: Arc<Description>,
    templates: std::sync::Mutex<HashMap<Use, Arc<Template>>>,
}

impl std::fmt::Debug for RobotFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "RobotFile({})", self.path.display())
    }
}

impl RobotFile {
    /// It is read anew if it, or any file that it names, has changed.
    pub fn open(files: &Files, path: &Path) -> Outcome<Arc<Self>> {
        let kept: Vec<_> = SHELF.lock().iter().filter_map(Weak::upgrade).filter(|file| file.path == path).collect();
        if let Some(file) = kept.into_iter().find(|file| file.sources.are_unchanged(files)) {
            return Ok(file);
        }
        let (robot, sources) = robot::read(files, path)?;
        let file = Arc::new(Self { path: path.into(), sources, robot: robot.into(), templates: Default::default() });
        let mut shelf = SHELF.lock();
        shelf.retain(|other| other.strong_count() > 0);
        shelf.push(Arc::downgrade(&file));
        Ok(file)
    }

    pub fn template(&self, how: Use) -> Outcome<Arc<Template>> {
        let mut templates = self.templates.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(template) = templates.get(&how) {
            return Ok(template.clone());
        }
        let template = Template::new(self.robot.clone(), how)?;
        Ok(templates.entry(how).or_insert(template.into()).clone())
    }
}
