//! Scenes: the file format of `docs/scenes.md`, and the scenes that are built in.

pub(crate) mod build;
mod error;
pub(crate) mod format;
pub(crate) mod gallery;
mod generate;
mod robot;
pub(crate) mod runtime;
mod viewpoint;
mod warning;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use build::reader::Reader;
pub use error::SceneError;
pub use format::height_file::read_heights;
pub use format::mesh_file::{read_model, read_triangles};
pub use format::replace::Replacement;
pub use gallery::built_in::BuiltIn;
pub use robot::{Actuator, Axis, Frame, RobotLayout};
pub use runtime::robot::{FrameState, Robots, RobotsReading, Unseen};
pub use runtime::run::{Run, RunCheckpoint};
pub use runtime::script::Sink;
pub use runtime::summary::Summary;
pub use viewpoint::Viewpoint;
pub use warning::{Warning, WarningKind};

use crate::scene::format::syntax::Syntax;
use crate::{BodyDefinition, BodyId, BodyKind, Field, Gpu, JointDefinition, Result, Settings, World};

/// The JSON Schema of a scene file, which editors use for TOML too.
pub fn schema() -> String {
    format!(
        "{:#}",
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<format::file::File>()
            .as_value()
    )
}

/// Settings and bodies, ready to be put in a world.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// What holds for the whole world.
    pub settings: Settings,
    /// In the file's order, after grids, tables and fills are expanded. Those that enter later are not among them.
    pub bodies: Vec<BodyDefinition>,
    /// Where to look from, if the scene says.
    pub viewpoint: Option<Viewpoint>,
    /// They name their bodies by [`Scene::id`].
    pub joints: Vec<JointDefinition>,
    /// Wind, water and blasts.
    pub fields: Vec<Field>,
    /// The tables and models that it was read from.
    pub files: Vec<PathBuf>,
    /// Those of them that are the states of an earlier run.
    states: Vec<PathBuf>,
    /// From reading it.
    warnings: Vec<Warning>,
    script: runtime::script::Script,
    /// Held so that another scene with the same robots need not read them again.
    robot_files: Vec<Arc<build::robot::RobotFile>>,
}

impl Scene {
    /// Reads a `.toml` or `.json` file, or a robot's `.urdf` or `.xml`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::load_with(path, &[])
    }

    /// As [`load`](Self::load), with some of the file's values replaced, in order.
    pub fn load_with(path: impl AsRef<Path>, replacements: &[Replacement]) -> Result<Self, SceneError> {
        Reader::default().with_replacements(replacements.iter().cloned()).load(path)
    }

    /// Reads a scene from TOML text. The files that it names are sought in the current folder.
    pub fn from_toml(text: &str) -> Result<Self, SceneError> {
        Reader::default().parse(text, Syntax::Toml, Path::new(""))
    }

    /// Reads a scene from JSON text, likewise.
    pub fn from_json(text: &str) -> Result<Self, SceneError> {
        Reader::default().read_json(text, "")
    }

    /// What may make the scene other than what was meant: keys that do nothing, tables that could be read in another
    /// way, and a time step that is too long.
    pub fn warnings(&self) -> Vec<Warning> {
        let too_long = |advised: f64| {
            let (own, cap) = (self.settings.time_step(), self.settings.substep_cap());
            let cause = format!(
                "time_step {own:.2e} s is far too long for bodies this small at max_substeps = {cap}, and they will sink into each other; try time_step = {advised:.1e}"
            );
            SceneError::new(cause).into_warning(WarningKind::LongTimeStep)
        };
        self.warnings.iter().cloned().chain(self.advised_time_step().map(too_long)).collect()
    }

    /// The robots that it has from URDF and MJCF files.
    pub fn robots(&self) -> &[RobotLayout] {
        &self.script.robots
    }

    /// The [files](Self::files) that no run could write again: all but the states of an earlier run.
    pub fn original_files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| !self.states.contains(file)).map(PathBuf::as_path)
    }

    /// The time step that suits the scene's small bodies, in s, if the scene's own is more than three times as long
    /// and it has no overlap limit.
    ///
    /// The smallest tenth of the dynamic bodies that collide may be smaller still, so that one pebble does not set the
    /// pace.
    pub fn advised_time_step(&self) -> Option<f64> {
        // An emitter stands for many bodies.
        let emitted =
            self.script.patterns.iter().flat_map(|body| std::iter::repeat_n(body, 20 + self.bodies.len() / 8));
        let dynamic = self
            .bodies
            .iter()
            .chain(self.script.arriving())
            .chain(emitted)
            .filter(|body| body.kind() == BodyKind::Dynamic && body.collides_with() != 0);
        let mut sizes: Vec<_> = dynamic.map(|body| body.shape.least_half_size()).collect();
        let tenth = sizes.len().checked_sub(1)? / 10;
        let suggested = self.settings.suggested_time_step(2.0 * *sizes.select_nth_unstable_by(tenth, f32::total_cmp).1);
        let suggested = suggested * f64::from(self.settings.substep_cap()) / f64::from(Settings::default().substeps());
        (self.settings.time_step() > 3.0 * suggested).then_some(suggested)
    }

    /// The scene's own viewpoint, or one that shows its moving bodies and the ground under them.
    pub fn viewpoint_or_overview(&self) -> Viewpoint {
        let is_shown = |body: &&BodyDefinition| body.kind() != BodyKind::Static || body.shape().is_triangles();
        let moving = self.bodies.iter().chain(&self.script.patterns).chain(self.script.arriving()).filter(is_shown);
        let up = glam::Vec3::from(self.settings.up().direction());
        let spheres = moving.flat_map(|body| {
            let centre = glam::DVec3::from(body.position()).as_vec3();
            let radius = Some(body.shape().outer_radius()).filter(|radius| radius.is_finite()).unwrap_or(0.0);
            let is_near_ground = centre.dot(up).abs() < 100.0 * radius;
            [(centre, radius), (if is_near_ground { centre * (1.0 - up) } else { centre }, radius)]
        });
        self.viewpoint.unwrap_or_else(|| Viewpoint::fitting(&spheres.collect::<Vec<_>>(), self.settings.up()))
    }

    /// The id that the body at this index of [`bodies`](Self::bodies) has once the scene is started.
    pub fn id(index: usize) -> BodyId {
        BodyId::from_bits(index as u64)
    }

    /// Puts the scene in a new world: on a GPU, or with `None` on the reference.
    pub fn start(&self, gpu: Option<&Gpu>) -> Result<Run> {
        let mut world = World::new(gpu, self.settings.clone())?;
        world.fill(&self.bodies)?;
        self.joints.iter().try_for_each(|joint| world.insert_joint(joint.clone()).map(drop))?;
        world.set_fields(self.fields.iter().cloned())?;
        Run::new(world, self.script.clone(), self.warnings())
    }
}
