//! `jostle view`, and `jostle` alone.

use std::path::PathBuf;

use clap::Args;

use super::common::{Backend, Setup, built_in, load_scene};
use super::failure::Outcome;
use crate::scene::BuiltIn;
use crate::viewer;
use crate::viewer::{Source, WindowOptions};

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, a robot's .urdf or .xml, a name from `jostle scenes`, a model to pour, or a saved world
    #[arg(default_value = demo())]
    pub scene: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

pub fn demo() -> &'static str {
    BuiltIn::all()[0].name()
}

#[derive(Debug, Args)]
pub struct Options {
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Close the window after N frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    #[command(flatten)]
    setup: Setup,
}

pub fn view(Arguments { scene, options }: &Arguments) -> Outcome {
    let source =
        built_in(scene)?.map_or(Source::File(scene.clone()), |scene| Source::BuiltIn(scene, options.setup.bodies));
    // A mistake in the scene is reported before any about the adapter or the display.
    if !source.is_no_scene() || options.setup.bodies.is_some() {
        load_scene(scene, options.setup.bodies, &options.setup.set)?;
    }
    let source = source.with_replacements(options.setup.set.clone());
    let window =
        WindowOptions::default().with_reference(options.setup.backend == Backend::Cpu).with_paused(options.paused);
    let window = options.frames.into_iter().fold(window, WindowOptions::with_frames);
    Ok(viewer::show(&options.setup.adapter.open()?, source, window)?)
}
