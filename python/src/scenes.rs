//! Scenes that are read, and not yet started.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jostle::scene::{self, BuiltIn, Reader, Replacement, SceneError};
use pyo3::prelude::*;

use crate::errors::Outcome;

#[pyclass(frozen, module = "jostle._engine")]
pub struct Scene(pub scene::Scene);

/// Keys, and their values as TOML.
type Changes = Vec<(String, String)>;

fn replacements(changes: Changes) -> Vec<Replacement> {
    changes.into_iter().map(|(key, value)| Replacement::new(key, value)).collect()
}

thread_local! {
    /// When signals were last looked at, and what a handler of one has raised.
    static SIGNALS: RefCell<(Instant, Option<PyErr>)> = RefCell::new((Instant::now(), None));
}

/// To take the interpreter's lock can cost milliseconds, so it is done seldom.
fn is_interrupted() -> bool {
    if SIGNALS.with_borrow(|signals| signals.0.elapsed()) < Duration::from_millis(100) {
        return false;
    }
    let raised = Python::attach(|py| py.check_signals()).err();
    let is_raised = raised.is_some();
    SIGNALS.set((Instant::now(), raised));
    is_raised
}

fn loaded(scene: Result<scene::Scene, SceneError>) -> Outcome<Scene> {
    SIGNALS.with_borrow_mut(|signals| signals.1.take()).map_or(Ok(()), Err)?;
    Ok(Scene(scene?))
}

fn reader(changes: Changes, stand_ins: HashMap<PathBuf, PathBuf>) -> Reader {
    let reader = Reader::default().with_replacements(replacements(changes)).with_interruption(is_interrupted);
    stand_ins.into_iter().fold(reader, |reader, (original, copy)| reader.with_stand_in(original, copy))
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn from_file(
        py: Python<'_>,
        path: PathBuf,
        changes: Changes,
        stand_ins: HashMap<PathBuf, PathBuf>,
    ) -> Outcome<Self> {
        loaded(py.detach(|| reader(changes, stand_ins).load(path)))
    }

    #[staticmethod]
    fn from_json(
        py: Python<'_>,
        text: &str,
        folder: PathBuf,
        changes: Changes,
        stand_ins: HashMap<PathBuf, PathBuf>,
    ) -> Outcome<Self> {
        // The text was made from a dict, so its lines mean nothing to the user.
        let without_line = |mut error: SceneError| {
            error.line = error.line.filter(|_| error.file.is_some());
            error
        };
        loaded(py.detach(|| reader(changes, stand_ins).read_json(text, folder)).map_err(without_line))
    }

    #[staticmethod]
    fn built_in(py: Python<'_>, name: &str, bodies: Option<usize>, changes: Changes) -> Outcome<Self> {
        Ok(Self(py.detach(|| BuiltIn::named(name)?.build_with(bodies, &replacements(changes)))?))
    }

    #[staticmethod]
    fn as_worlds(py: Python<'_>, scenes: Vec<Py<Self>>) -> Outcome<Self> {
        let scenes: Vec<_> = scenes.iter().map(|scene| &scene.get().0).collect();
        Ok(Self(py.detach(|| scene::Scene::as_worlds(&scenes))?))
    }

    fn __len__(&self) -> usize {
        self.0.bodies.len()
    }

    fn joint_count(&self) -> usize {
        self.0.joints.len()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.0.files.clone()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    /// Scenes with the same key can share their steps, with the same bits as alone.
    fn sharing_key(&self) -> Option<String> {
        self.0.can_share_steps().then(|| format!("{:?}", self.0.settings))
    }
}

/// Each name, and its description.
#[pyfunction]
pub fn built_in_scenes() -> Vec<(&'static str, &'static str)> {
    BuiltIn::all().iter().map(|scene| (scene.name(), scene.description())).collect()
}
