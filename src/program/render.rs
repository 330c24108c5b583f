//! `jostle render`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, value_parser};

use super::common::{Backend, Setup, built_in, has_extension, load_scene, progress_bar};
use super::failure::{Failure, Outcome, say, warn};
use super::interrupts::{catch_interrupts, is_interrupted};
use super::paths::spare_inputs;
use crate::platform::atomic_file::{AtomicFile, CompleteFiles, free_name};
use crate::platform::waiting::in_place;
use crate::scene::Viewpoint;
use crate::viewer::{Animation, Colouring, Painter, Picture, driver};

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Colour {
    #[default]
    Body,
    Speed,
    Sleep,
    Load,
    Pressure,
    Shear,
    Wear,
    Effort,
}

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, a robot's .urdf or .xml, or a name from `jostle scenes`
    scene: PathBuf,
    /// The number of steps to take
    #[arg(long, value_name = "N", default_value_t = 0)]
    steps: u64,
    /// A .png file for the last step, or with --every a numbered sequence (a.png gives a_0000.png, ...); or a .gif file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Draw every K-th step [default for a .gif: 30 pictures a second]
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Draw no step before this one
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u64,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = numbers::<u32, 2>)]
    size: [u32; 2],
    /// The camera's position, m [default: the scene's]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<f32, 3>)]
    eye: Option<[f32; 3]>,
    /// The point that the camera looks at, m [default: the scene's]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<f32, 3>)]
    target: Option<[f32; 3]>,
    /// What the colours show. The last three are those of the meshes' wall maps, with the bodies left out
    #[arg(long, alias = "color", value_enum, default_value_t, ignore_case = true)]
    colour: Colour,
    /// Draw the contact points and normals
    #[arg(long)]
    contacts: bool,
    #[command(flatten)]
    setup: Setup,
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let parts: Option<Vec<T>> = text.split([',', 'x', 'X']).map(|part| part.trim().parse().ok()).collect();
    parts.and_then(|parts| parts.try_into().ok()).ok_or(format!("must be {N} numbers"))
}

fn write_png(path: &Path, picture: &Picture) -> Outcome<CompleteFiles> {
    AtomicFile::create(path)
        .and_then(|mut file| picture.write_png(&mut file).and_then(|()| file.complete()))
        .map_err(Failure::writing(path))
}

pub fn render(arguments: &Arguments) -> Outcome {
    let Arguments { out: path, setup, steps, from, size, .. } = arguments;
    let is_gif = has_extension(path, "gif");
    if !is_gif && !has_extension(path, "png") {
        return Err(Failure::input(format!("--out {}: the name must end in .png or .gif", path.display())));
    }
    if from > steps {
        return Err(Failure::input(format!("--from {from} is after the last step, {steps}")));
    }
    let scene = load_scene(&arguments.scene, setup.bodies, &setup.set)?;
    let own = scene.viewpoint_or_overview();
    let viewpoint = Viewpoint::new(arguments.eye.unwrap_or(own.eye), arguments.target.unwrap_or(own.target));
    viewpoint.validate()?;
    spare_inputs([path], &arguments.scene, &scene)?;
    catch_interrupts(vec![path.clone()]);
    let file = AtomicFile::create(path).map_err(Failure::writing(path))?;
    let gpu = setup.adapter.open()?;
    let colouring = Colouring::ALL[arguments.colour as usize];
    let mut painter = Painter::new(&gpu, *size)?.with_colouring(colouring).with_contacts(arguments.contacts);
    let mut animation = is_gif.then(|| Animation::new(file, *size)).transpose().map_err(Failure::writing(path))?;
    let mut run = scene.start((setup.backend == Backend::Gpu).then_some(&gpu))?;
    painter.watch(&mut run.world)?;
    // A camera that the user has placed stays there.
    let is_free = built_in(&arguments.scene)?.is_some() && arguments.eye.or(arguments.target).is_none();
    let car = driver::chassis(&run.world).filter(|_| is_free);
    let told = scene.warnings();

    let time_step = scene.settings.time_step();
    let every = arguments.every.or(is_gif.then(|| (1.0 / (30.0 * time_step)).round().max(1.0) as u64));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = |number: u64| path.with_file_name(format!("{stem}_{number:04}.png"));
    // A sequence that replaces an earlier one does so whole, at the end. A new one appears as it is drawn.
    let (is_replacing, mut pictures) = (numbered(0).exists(), CompleteFiles::default());
    let (progress, mut done, mut drawn) = (progress_bar(*steps), 0u64, 0);
    let mut draw = || loop {
        let number = every
            .and_then(|every| done.checked_sub(*from).filter(|since| since % every == 0).map(|since| since / every));
        if number.is_some() || (every.is_none() && done == *steps) {
            let travel = car.map(|car| in_place(driver::travel(&mut run.world, car))).transpose()?.unwrap_or_default();
            let [eye, target] = [viewpoint.eye, viewpoint.target].map(|point| glam::Vec3::from(point) + travel);
            let picture = painter.paint(&mut run.world, Viewpoint::new(eye, target))?;
            drawn += 1;
            match (&mut animation, number) {
                (Some(animation), _) => {
                    animation.add(&picture, every.unwrap_or(1) as f64 * time_step).map_err(Failure::writing(path))?
                }
                (None, _) => pictures.add(write_png(&number.map_or(path.clone(), numbered), &picture)?),
            }
            if !is_replacing {
                std::mem::take(&mut pictures).commit().map_err(Failure::writing(path))?;
            }
        }
        if done == *steps || (is_interrupted() && done >= *from && every.is_some()) {
            break Ok(());
        } else if is_interrupted() {
            return Err(Failure::other("interrupted before anything was drawn"));
        }
        run.step()?;
        done += 1;
        progress.set_position(done);
    };
    let outcome = draw();
    if let Some(animation) = animation.filter(|_| drawn > 0) {
        pictures = animation.finish().and_then(AtomicFile::complete).map_err(Failure::writing(path))?;
    }
    if outcome.is_err() {
        // What was drawn is kept, and so is an earlier film.
        pictures
            .moves
            .iter_mut()
            .filter(|_| path.exists() || is_replacing)
            .for_each(|[_, place]| *place = free_name(place, "partial"));
    } else if every.is_some() && !is_gif {
        pictures.outdated = (drawn..).map(numbered).take_while(|later| later.is_file()).collect();
    }
    let committed = pictures.commit().map_err(Failure::writing(path));
    outcome.and(committed)?;
    if let Some((top, unit)) = painter.top_of_scale() {
        say(format_args!("blue is the least, red is {top:.3e} {unit} or more, and grey is untouched"))?;
    }
    let states = run.world.read_states().wait()?;
    run.warnings(&states).iter().filter(|warning| !told.contains(warning)).for_each(warn);
    if done < *steps {
        Err(Failure::other(format!("interrupted after {done} of {steps} steps; what was written is whole")))
    } else {
        Ok(())
    }
}
