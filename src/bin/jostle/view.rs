//! `jostle view`, and `jostle` alone.

use std::path::PathBuf;

use clap::Args;
use jostle::viewer::{self, Source, WindowOptions};

use crate::common::{AdapterChoice, Backend, built_in, load_scene};
use crate::failure::Outcome;

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, or a name from `jostle scenes`
    #[arg(default_value = DEMO)]
    pub scene: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

pub const DEMO: &str = "box-tumble";

#[derive(Debug, Args)]
pub struct Options {
    /// The number of moving bodies in a built-in scene [default: as many as suit the adapter]
    #[arg(long, value_name = "N")]
    bodies: Option<usize>,
    /// The solver to use
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    backend: Backend,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Close the window after N frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    #[command(flatten)]
    adapter: AdapterChoice,
}

pub fn view(Arguments { scene, options }: &Arguments) -> Outcome {
    // A mistake in the scene is reported before any about the adapter or the display.
    load_scene(scene, options.bodies)?;
    let source = built_in(scene)?.map_or(Source::File(scene.clone()), |scene| Source::BuiltIn(scene, options.bodies));
    let window = WindowOptions::default().with_reference(options.backend == Backend::Cpu).with_paused(options.paused);
    let window = options.frames.into_iter().fold(window, WindowOptions::with_frames);
    Ok(viewer::show(&options.adapter.open()?, source, window)?)
}
