//! A run: starting it, stepping it and saving it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jostle::internals::entries;
use jostle::scene::{Run, RunCheckpoint, Summary, Viewpoint};
use jostle::viewer::Painter;
use jostle::{BodyId, BodyKind, Snapshot, Up, World};
use pyo3::prelude::*;

use crate::device::{Device, Guarded};
use crate::errors::Outcome;
use crate::scenes::Scene;

pub struct State {
    pub run: Run,
    /// The scene's. A resumed run has none, nor has a scene that starts with nothing to look at.
    pub viewpoint: Option<Viewpoint>,
    /// The last one, and its size.
    pub painter: Option<(Painter, [u32; 2])>,
    /// The bodies that are not static, by number, and the world's revision when they were listed.
    pub moving: Option<(u64, Arc<[BodyId]>)>,
}

impl State {
    /// These bodies, or else all that are not static.
    pub fn or_moving(&mut self, ids: Option<Vec<BodyId>>) -> Arc<[BodyId]> {
        let (run, revision) = (&self.run, self.run.world.revision());
        let list = || {
            let moving = run.world.bodies().filter(|(_, body)| body.kind() != BodyKind::Static);
            let mut ids: Vec<_> = moving.map(|(id, _)| id).collect();
            ids.sort_by_key(|&id| run.number(id));
            (revision, ids.into())
        };
        self.moving.take_if(|(listed, _)| *listed != revision);
        ids.map_or_else(|| Arc::clone(&self.moving.get_or_insert_with(list).1), Into::into)
    }
}

#[pyclass(frozen, module = "jostle._engine")]
pub struct Engine(pub Guarded<State>);

impl Engine {
    fn holding(run: Run, viewpoint: Option<Viewpoint>) -> Self {
        let is_on_gpu = run.world.gpu().is_some();
        Self(Guarded::new(State { run, viewpoint, painter: None, moving: None }, is_on_gpu))
    }

    pub fn with_world<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut World) -> Outcome<R> + Send,
    ) -> Outcome<R> {
        self.0.with(py, |state| work(&mut state.run.world))
    }
}

#[pyclass(frozen, module = "jostle._engine")]
pub struct Moment(Guarded<RunCheckpoint>);

/// The time step, gravity, substeps, up, sleep, overlap limit, restitution threshold and most substeps.
type Settings = (f64, [f32; 3], u32, &'static str, bool, Option<f32>, f32, Option<u32>);

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, scene: &Scene, device: Option<&Device>) -> Outcome<Self> {
        let gpu = device.map(Device::gpu).transpose()?;
        let has_content =
            scene.0.viewpoint.is_some() || scene.0.bodies.iter().any(|body| body.kind() != BodyKind::Static);
        py.detach(|| Ok(Self::holding(scene.0.start(gpu)?, has_content.then(|| scene.0.viewpoint_or_overview()))))
    }

    #[staticmethod]
    fn resume(py: Python<'_>, path: PathBuf, device: Option<&Device>) -> Outcome<Self> {
        let gpu = device.map(Device::gpu).transpose()?;
        py.detach(|| Ok(Self::holding(Run::resume(gpu, path)?, None)))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, saved: &[u8], device: Option<&Device>) -> Outcome<Self> {
        let gpu = device.map(Device::gpu).transpose()?;
        py.detach(|| Ok(Self::holding(Run::from_bytes(gpu, saved)?, None)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Outcome {
        self.0.with(py, |state| Ok(state.run.save(path)?))
    }

    fn to_bytes(&self, py: Python<'_>) -> Outcome<Vec<u8>> {
        self.0.with(py, |state| Ok(state.run.to_bytes()?))
    }

    /// With its step.
    fn checkpoint(&self, py: Python<'_>) -> Outcome<(Moment, u64)> {
        self.0.with(py, |State { run, .. }| {
            Ok((Moment(Guarded::new(run.checkpoint()?, run.world.gpu().is_some())), run.world.steps()))
        })
    }

    fn roll_back(&self, py: Python<'_>, moment: &Moment) -> Outcome {
        self.0.with(py, |state| moment.0.lend(|checkpoint| Ok(state.run.roll_back(checkpoint)?)))
    }

    fn prepare(&self, py: Python<'_>) -> Outcome {
        self.with_world(py, |world| Ok(world.prepare()?))
    }

    fn advance(&self, py: Python<'_>, steps: u64) -> Outcome {
        self.0.with(py, |state| Ok(state.run.advance(steps)?))
    }

    fn wait(&self, py: Python<'_>) -> Outcome {
        self.with_world(py, |world| Ok(world.wait()?))
    }

    /// The steps and the time.
    fn clock(&self, py: Python<'_>) -> Outcome<(u64, f64)> {
        self.with_world(py, |world| Ok((world.steps(), world.time())))
    }

    /// Each warning so far, after its kind and key, which stay the same as its numbers grow. Only with `seeks_lost`
    /// does it read the states to tell of bodies that are set aside.
    fn warnings(&self, py: Python<'_>, seeks_lost: bool) -> Outcome<Vec<(String, String)>> {
        self.0.with(py, |State { run, .. }| {
            let has_lost = seeks_lost && run.world.report().set_aside > 0;
            let states = if has_lost { run.world.read_states().wait()? } else { Snapshot::default() };
            let named = |warning: &jostle::scene::Warning| {
                (format!("{:?} {:?} {:?}", warning.kind, warning.key, warning.file), warning.to_string())
            };
            Ok(run.warnings(&states).iter().map(named).collect())
        })
    }

    /// As JSON: one for the whole run, or one for each numbered world.
    fn summaries(&self, py: Python<'_>, by_world: bool, seconds: f64, steps: u64) -> Outcome<Vec<String>> {
        self.0.with(py, |State { run, .. }| {
            let states = run.world.read_states().wait()?;
            let summaries =
                if by_world { Summary::of_each_world(run, &states)? } else { vec![Summary::new(run, &states)?] };
            let elapsed = Duration::try_from_secs_f64(seconds).unwrap_or_default();
            Ok(summaries.into_iter().map(|summary| summary.with_timing(elapsed, steps).to_json()).collect())
        })
    }

    fn settings(&self, py: Python<'_>) -> Outcome<Settings> {
        self.with_world(py, |world| {
            let own = world.settings();
            let up = if own.up() == Up::Z { "z" } else { "y" };
            Ok((
                own.time_step(),
                own.gravity(),
                own.substeps(),
                up,
                own.sleep(),
                own.overlap_limit(),
                own.restitution_threshold(),
                own.max_substeps(),
            ))
        })
    }

    fn set_settings(&self, py: Python<'_>, json: &str) -> Outcome {
        self.with_world(py, |world| Ok(world.set_settings(entries::settings(json, world.settings().clone())?)?))
    }

    /// With no mask, every world.
    fn reset(&self, py: Python<'_>, mask: Option<numpy::PyReadonlyArray1<'_, bool>>) -> Outcome {
        let mask = mask.map(|mask| mask.as_array().to_vec());
        self.with_world(py, |world| match mask {
            Some(mask) => Ok(world.reset_worlds(&mask)?),
            None => {
                let numbers: std::collections::BTreeSet<_> = world.bodies().map(|(_, body)| body.world()).collect();
                Ok(numbers.into_iter().try_for_each(|number| world.reset_world(number))?)
            }
        })
    }

    /// One more than the highest number of a world.
    fn worlds(&self, py: Python<'_>) -> Outcome<u64> {
        self.with_world(py, |world| Ok(world.bodies().map(|(_, body)| u64::from(body.world()) + 1).max().unwrap_or(1)))
    }
}
