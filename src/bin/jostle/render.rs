//! `jostle render`.

use std::path::PathBuf;

use clap::Args;
use jostle::export::AtomicFile;
use jostle::viewer::Painter;

use crate::common::{AdapterChoice, Backend, has_extension, load_scene, progress_bar};
use crate::failure::{Failure, Outcome};

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, or a name from `jostle scenes`
    scene: PathBuf,
    /// The number of steps to take
    #[arg(long, value_name = "N", default_value_t = 0)]
    steps: u64,
    /// A .png file for the last step
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The number of moving bodies in a built-in scene
    #[arg(long, value_name = "N")]
    bodies: Option<usize>,
    /// The solver to use
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    backend: Backend,
    #[command(flatten)]
    adapter: AdapterChoice,
}

pub fn render(arguments: &Arguments) -> Outcome {
    let path = &arguments.out;
    if !has_extension(path, "png") {
        return Err(Failure::input(format!("--out {}: the name must end in .png", path.display())));
    }
    let scene = load_scene(&arguments.scene, arguments.bodies)?;
    let gpu = arguments.adapter.open()?;
    let mut painter = Painter::new(&gpu, [1280, 720])?;
    let mut file = AtomicFile::create(path).map_err(Failure::writing(path))?;
    let mut run = scene.start((arguments.backend == Backend::Gpu).then_some(&gpu))?;
    let progress = progress_bar(arguments.steps);
    (0..arguments.steps).try_for_each(|_| run.step().map(|()| progress.inc(1)))?;
    let picture = painter.paint(&mut run.world, scene.viewpoint_or_overview())?;
    picture.write_png(&mut file).and_then(|()| file.commit()).map_err(Failure::writing(path))
}
