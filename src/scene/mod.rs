//! Scenes: the file format of `docs/scenes.md`, and the scenes that are built in.

mod built_in;
mod error;
mod expand;
mod format;
mod gallery;
mod locate;
mod piles;
mod text;
mod viewpoint;

use std::path::Path;

pub use built_in::BuiltIn;
pub use error::SceneError;
pub use viewpoint::Viewpoint;

use crate::{BodyDefinition, BodyId, BodyKind, Gpu, Result, Settings, World};

/// Settings and bodies, ready to be put in a world.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// What holds for the whole world.
    pub settings: Settings,
    /// In the file's order, after grids are expanded.
    pub bodies: Vec<BodyDefinition>,
    /// Where to look from, if the scene says.
    pub viewpoint: Option<Viewpoint>,
}

impl Scene {
    /// Reads a `.toml` or `.json` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let load = || {
            let syntax = format::Syntax::of(path)?;
            Self::parse(&text::read(path)?, syntax)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Reads a scene from TOML text.
    pub fn from_toml(text: &str) -> Result<Self, SceneError> {
        Self::parse(text, format::Syntax::Toml)
    }

    /// Reads a scene from JSON text.
    pub fn from_json(text: &str) -> Result<Self, SceneError> {
        Self::parse(text, format::Syntax::Json)
    }

    fn parse(text: &str, syntax: format::Syntax) -> Result<Self, SceneError> {
        expand::scene(format::parse(text, syntax)?).map_err(|fault| fault.locate(text, syntax))
    }

    /// The time step that suits the scene's small bodies, in s, if the scene's own is more than three times as long.
    ///
    /// The smallest tenth of the dynamic bodies may be smaller still, so that one pebble does not set the pace.
    pub fn advised_time_step(&self) -> Option<f64> {
        let dynamic = self.bodies.iter().filter(|body| body.kind() == BodyKind::Dynamic);
        let mut sizes: Vec<_> =
            dynamic.filter_map(|body| body.shape().half_extents()?.into_iter().reduce(f32::min)).collect();
        let tenth = sizes.len().checked_sub(1)? / 10;
        let suggested = self.settings.suggested_time_step(2.0 * *sizes.select_nth_unstable_by(tenth, f32::total_cmp).1);
        (self.settings.time_step() > 3.0 * suggested).then_some(suggested)
    }

    /// The scene's own viewpoint, or one that shows its moving bodies and the ground under them.
    pub fn viewpoint_or_overview(&self) -> Viewpoint {
        let moving = self.bodies.iter().filter(|body| body.kind() != BodyKind::Static);
        let spheres = moving.flat_map(|body| {
            let centre = glam::DVec3::from(body.position()).as_vec3();
            let radius = body.shape().half_extents().map_or(0.0, |half| glam::Vec3::from(half).length());
            let is_near_ground = centre.y.abs() < 100.0 * radius;
            [(centre, radius), (if is_near_ground { centre.with_y(0.0) } else { centre }, radius)]
        });
        self.viewpoint.unwrap_or_else(|| Viewpoint::framing(&spheres.collect::<Vec<_>>()))
    }

    /// Puts the scene in a new world: on a GPU, or with `None` on the reference.
    pub fn start(&self, gpu: Option<&Gpu>) -> Result<Run> {
        let settings = self.settings.clone();
        let mut world =
            gpu.map_or_else(|| World::reference(settings.clone()), |gpu| World::new(gpu, settings.clone()))?;
        let ids = world.insert_batch(self.bodies.iter().cloned())?;
        Ok(Run { world, ids })
    }
}

/// A scene in progress.
#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// The world that it runs in.
    pub world: World,
    /// The ids of [`Scene::bodies`], in the same order.
    pub ids: Vec<BodyId>,
}

impl Run {
    /// Advances by one step.
    pub fn step(&mut self) -> Result<()> {
        self.world.step()
    }
}
