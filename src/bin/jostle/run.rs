//! `jostle run`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use jostle::export::{AtomicFile, Log, Recorder};
use jostle::scene::Run;
use jostle::{Error, Snapshot};

use crate::common::{Backend, Setup, catch_interrupts, has_extension, is_interrupted, load_scene, progress_bar};
use crate::failure::{Failure, Outcome};
use crate::summary::Summary;

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, or a name from `jostle scenes`
    #[arg(required_unless_present = "resume")]
    scene: Option<PathBuf>,
    /// The number of steps to take
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Write the first and the last step to a .csv, .npz, .pvd, .vtu, .usda or .usd file; may be given several times
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Write every K-th step too
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Write energy, counts, flows and the loads on named bodies to a .csv file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The steps between the log's rows [default: those of --every, or 10]
    #[arg(long, value_name = "K", requires = "log", value_parser = value_parser!(u64).range(1..))]
    log_every: Option<u64>,
    /// Save the world at the end, and on Ctrl-C
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved world, which has all of its scene
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Leave the first W steps out of the timing
    #[arg(long, value_name = "W", default_value_t = 0)]
    warmup: u64,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: Setup,
}

struct Outputs<'a>(Vec<(&'a Path, Recorder)>);

impl<'a> Outputs<'a> {
    fn create(paths: &'a [PathBuf]) -> Outcome<Self> {
        let create = |path: &'a PathBuf| match Recorder::create(path) {
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
                Err(Failure::input(format!("--out {}: {error}", path.display())))
            }
            other => Ok((path.as_path(), other.map_err(Failure::writing(path))?)),
        };
        paths.iter().map(create).collect::<Outcome<_>>().map(Self)
    }

    fn write(&mut self, run: &Run, states: &Snapshot) -> Outcome {
        self.0.iter_mut().try_for_each(|(path, recorder)| recorder.write(run, states).map_err(Failure::writing(path)))
    }

    fn finish(self) -> Outcome {
        self.0.into_iter().try_for_each(|(path, recorder)| recorder.finish().map_err(Failure::writing(path)))
    }
}

/// Refuses, before any time is spent, what would fail at the end or write one file over another.
fn check_paths(arguments: &Arguments) -> Outcome {
    if let Some(log) = arguments.log.as_ref().filter(|log| !has_extension(log, "csv")) {
        return Err(Failure::input(format!("--log {}: the name must end in .csv", log.display())));
    }
    let written = || arguments.out.iter().chain(&arguments.log).chain(&arguments.save);
    let mut seen = std::collections::HashSet::new();
    let whole = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
    if let Some(twice) = written().chain(&arguments.scene).find(|path| !seen.insert(whole(path))) {
        return Err(Failure::input(format!("{} is named twice, and would be written over", twice.display())));
    }
    arguments.save.iter().try_for_each(|path| AtomicFile::create(path).map(drop).map_err(Failure::writing(path)))
}

fn start(arguments: &Arguments) -> Outcome<Run> {
    let scene = arguments.scene.as_deref().filter(|_| arguments.resume.is_none());
    let scene = scene.map(|scene| load_scene(scene, arguments.setup.bodies)).transpose()?;
    let gpu = (arguments.setup.backend == Backend::Gpu).then(|| arguments.setup.adapter.open()).transpose()?;
    let (None, Some(path)) = (&scene, &arguments.resume) else {
        return Ok(scene.unwrap_or_default().start(gpu.as_ref())?);
    };
    Run::resume(gpu.as_ref(), path).map_err(|error| match error {
        Error::SavedWorld(_) => Failure::input(format!("{}: {error}", path.display())),
        Error::Io { .. } => Failure::input(error.to_string()),
        other => other.into(),
    })
}

pub fn run(arguments: &Arguments) -> Outcome {
    check_paths(arguments)?;
    catch_interrupts();
    let mut outputs = Outputs::create(&arguments.out)?;
    let mut run = start(arguments)?;
    let mut log = arguments.log.as_ref().map(|path| Log::create(path, &mut run)).transpose()?;
    let log_every = arguments.log_every.or(arguments.every).unwrap_or(10);
    run.world.prepare()?;

    let progress = progress_bar(arguments.steps);
    let (mut done, mut timed, mut clock) = (0, Duration::ZERO, Instant::now());
    let states = loop {
        let is_last = done == arguments.steps || is_interrupted();
        let is_due = |every: Option<u64>| {
            done == 0 || is_last || every.is_some_and(|every| run.world.steps().is_multiple_of(every))
        };
        let (writes, logs) =
            (!outputs.0.is_empty() && is_due(arguments.every), log.is_some() && is_due(Some(log_every)));
        // Steps run unawaited up to the next one that is written, or that starts or stops the clock.
        if writes || logs || is_last || done == arguments.warmup {
            run.world.wait()?;
            timed += if done > arguments.warmup { clock.elapsed() } else { Duration::ZERO };
            log.iter_mut().filter(|_| logs).try_for_each(|log| log.write(&mut run))?;
            if writes || is_last {
                let states = run.world.read_states()?;
                outputs.write(&run, &states)?;
                if is_last {
                    break states;
                }
            }
            clock = Instant::now();
        }
        run.step()?;
        log.iter_mut().try_for_each(|log| log.measure(&mut run))?;
        done += 1;
        progress.set_position(done);
    };
    drop(progress);

    let summary = Summary::new(&mut run, &states, timed, done.saturating_sub(arguments.warmup))?;
    // The saved world goes first: all else can be had again from it.
    arguments.save.iter().try_for_each(|path| run.save(path))?;
    outputs.finish()?;
    log.map_or(Ok(()), Log::finish)?;
    summary.print(arguments.json)?;
    if done < arguments.steps {
        return Err(Failure::other(format!(
            "interrupted after {done} of {} steps; what was written is whole",
            arguments.steps
        )));
    }
    Ok(())
}
