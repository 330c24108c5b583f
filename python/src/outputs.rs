//! Pictures, files and the progress bar.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use jostle::export::{ContactRecorder, Log, Recorder};
use jostle::scene::{Scene, Viewpoint};
use jostle::viewer::{Colouring, Painter};
use pyo3::prelude::*;

use crate::arrays::{Column, unknown};
use crate::device::{Device, Guarded};
use crate::engine::{Engine, State};
use crate::errors::{Failure, Outcome};

fn colouring(name: &str) -> Outcome<Colouring> {
    let found = Colouring::ALL.iter().copied().find(|colouring| format!("{colouring:?}").eq_ignore_ascii_case(name));
    found.map_or_else(|| unknown("colour", name), Ok)
}

/// The scene's own, or one that shows the bodies where they started.
fn viewpoint(state: &State) -> Viewpoint {
    let mut scene = Scene::default();
    (scene.settings, scene.viewpoint) = (state.run.world.settings().clone(), state.viewpoint);
    if scene.viewpoint.is_none() {
        scene.bodies = state.run.world.bodies().map(|(_, body)| body.clone()).collect();
    }
    scene.viewpoint_or_overview()
}

#[pymethods]
impl Engine {
    /// `camera` is the eye and the target.
    fn picture(
        &self,
        py: Python<'_>,
        device: &Device,
        size: [u32; 2],
        colour: &str,
        camera: [Option<[f32; 3]>; 2],
    ) -> Outcome<Column> {
        let (gpu, colouring) = (device.gpu()?, colouring(colour)?);
        self.0.with(py, |state| {
            let own = viewpoint(state);
            let kept = state.painter.take().filter(|(_, kept)| *kept == size);
            let mut painter =
                kept.map_or_else(|| Painter::new(gpu, size), |kept| Ok(kept.0))?.with_colouring(colouring);
            painter.watch(&mut state.run.world)?;
            let viewpoint = Viewpoint::new(camera[0].unwrap_or(own.eye), camera[1].unwrap_or(own.target));
            let picture = painter.paint(&mut state.run.world, viewpoint)?;
            // A simulation on the CPU may be dropped in a forked process, so it keeps nothing of the GPU's.
            state.painter = state.run.world.gpu().map(|_| (painter, size));
            Ok(Column::shaped(picture.pixels().to_vec(), vec![size[1] as usize, size[0] as usize, 3]))
        })
    }
}

enum Output {
    States(Recorder),
    Contacts(ContactRecorder),
    Log(Box<Log>),
}

/// `None` once it is closed.
#[pyclass(frozen, module = "jostle._engine")]
pub struct Writer(Guarded<Option<Output>>);

#[pymethods]
impl Writer {
    #[new]
    fn new(py: Python<'_>, engine: &Engine, path: PathBuf, what: &str) -> Outcome<Self> {
        engine.0.with(py, |State { run, .. }| {
            let output = match what {
                "states" => Output::States(Recorder::create(path)?),
                "contacts" => Output::Contacts(ContactRecorder::create(path)?),
                "log" => Output::Log(Log::create(path, run)?.into()),
                _ => return unknown("thing to record", what),
            };
            Ok(Self(Guarded::new(Some(output), run.world.gpu().is_some())))
        })
    }

    fn write(&self, py: Python<'_>, engine: &Engine) -> Outcome {
        engine.0.with(py, |State { run, .. }| {
            self.0.lend(|output| match output.as_mut().ok_or_else(|| Failure::value("the recorder is closed"))? {
                Output::States(recorder) => {
                    recorder.read_wall_maps(&mut run.world)?;
                    let states = run.world.read_states().wait()?;
                    Ok(recorder.write(run, &states)?)
                }
                Output::Contacts(recorder) => Ok(recorder.write(run)?),
                Output::Log(log) => Ok(log.write(run)?),
            })
        })
    }

    fn close(&self, py: Python<'_>) -> Outcome {
        self.0.with(py, |output| match output.take() {
            Some(Output::States(recorder)) => Ok(recorder.finish()?),
            Some(Output::Contacts(recorder)) => Ok(recorder.finish()?),
            Some(Output::Log(log)) => Ok(log.finish()?),
            None => Ok(()),
        })
    }
}

/// Drawn on standard error, and only if that is a terminal.
#[pyclass(frozen, module = "jostle._engine")]
pub struct Bar(ProgressBar);

#[pymethods]
impl Bar {
    #[new]
    fn new(total: u64, unit: &str) -> Self {
        let style = ProgressStyle::with_template(&format!("{{wide_bar}} {unit} {{pos}} of {{len}}, {{eta}} left"));
        Self(ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    fn update(&self, more: u64) {
        self.0.inc(more);
    }

    fn close(&self) {
        self.0.finish_and_clear();
    }
}
