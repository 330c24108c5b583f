//! Arguments and helpers that several commands share.

use std::path::Path;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::failure::{Failure, Outcome, warn};
use crate::scene::{BuiltIn, Replacement, Scene};
use crate::{Gpu, GpuOptions};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Backend {
    /// The compute shaders
    #[default]
    Gpu,
    /// The reference solver: slow, in double precision
    Cpu,
}

#[derive(Debug, Default, Args)]
pub struct AdapterChoice {
    /// The adapter to use: its number in `jostle adapters`, or a part of its name
    #[arg(long, value_name = "NUMBER|NAME")]
    adapter: Option<String>,
}

/// What every command that plays a scene takes.
#[derive(Debug, Args)]
pub struct Setup {
    /// The number of moving bodies in a built-in scene
    #[arg(long, value_name = "N")]
    pub bodies: Option<usize>,
    /// Replace a key of the scene, as in bodies.crate.friction=0.2 or settings.substeps=8; may be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Replacement>,
    /// The solver to use
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub backend: Backend,
    #[command(flatten)]
    pub adapter: AdapterChoice,
}

impl AdapterChoice {
    pub fn open(&self) -> Outcome<Gpu> {
        let options = self.adapter.iter().fold(GpuOptions::default(), GpuOptions::with_adapter);
        Ok(Gpu::with_options(&options)?)
    }
}

/// A name with an extension or a folder is a file, and any other a built-in scene.
pub fn built_in(name: &Path) -> Outcome<Option<BuiltIn>> {
    let is_file = name.extension().is_some() || name.components().count() > 1;
    Ok(if is_file { None } else { Some(BuiltIn::named(&name.to_string_lossy())?) })
}

/// It tells of the scene's warnings.
pub fn load_scene(name: &Path, bodies: Option<usize>, set: &[Replacement]) -> Outcome<Scene> {
    let scene = match built_in(name)? {
        Some(built_in) => built_in.build_with(bodies, set)?,
        None if bodies.is_some() => return Err(Failure::input("--bodies scales built-in scenes only")),
        None => Scene::load_with(name, set)?,
    };
    scene.warnings().iter().for_each(warn);
    Ok(scene)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Drawn on standard error, and only if that is a terminal.
pub fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} step {pos} of {len}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}
