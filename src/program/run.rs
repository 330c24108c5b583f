//! `jostle run`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};

use super::common::{Backend, Setup, has_extension, load_scene, progress_bar};
use super::failure::{Failure, Outcome, say, warn};
use super::interrupts::{catch_interrupts, is_interrupted};
use super::paths::{refuse_twice, spare_inputs};
use crate::export::{ContactRecorder, Log, Recorder};
use crate::platform::atomic_file::{AtomicFile, CompleteFiles};
use crate::scene::{Run, Scene, Summary};
use crate::{Error, Snapshot};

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
    /// Write the contacts and their forces, in the same steps, to a .csv, .pvd or .vtu file; may be given several times
    #[arg(long, value_name = "FILE")]
    contacts: Vec<PathBuf>,
    /// Write every K-th step too
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Write energy, counts, flows and the loads on named bodies to a .csv file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The steps between the log's rows [default: those of --every, or 10]
    #[arg(long, value_name = "K", requires = "log", value_parser = value_parser!(u64).range(1..))]
    log_every: Option<u64>,
    /// Save the world at the end, and on Ctrl-C, SIGTERM or SIGHUP
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved world, which has all of its scene
    #[arg(long, value_name = "FILE", conflicts_with = "set")]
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

struct Outputs<'a> {
    states: Vec<(&'a Path, Recorder)>,
    contacts: Vec<(&'a Path, ContactRecorder)>,
}

fn create_each<'a, T>(
    flag: &str,
    paths: &'a [PathBuf],
    create: fn(&'a PathBuf) -> io::Result<T>,
) -> Outcome<Vec<(&'a Path, T)>> {
    let create = |path: &'a PathBuf| match create(path) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            Err(Failure::input(format!("{flag} {}: {error}", path.display())))
        }
        other => Ok((path.as_path(), other.map_err(Failure::writing(path))?)),
    };
    paths.iter().map(create).collect()
}

impl<'a> Outputs<'a> {
    fn create(arguments: &'a Arguments) -> Outcome<Self> {
        Ok(Self {
            states: create_each("--out", &arguments.out, Recorder::create)?,
            contacts: create_each("--contacts", &arguments.contacts, ContactRecorder::create)?,
        })
    }

    fn is_empty(&self) -> bool {
        self.states.is_empty() && self.contacts.is_empty()
    }

    fn write(&mut self, run: &mut Run, states: &Snapshot) -> Outcome {
        for (path, recorder) in &mut self.states {
            recorder.read_wall_maps(&mut run.world)?;
            recorder.write(run, states).map_err(Failure::writing(path))?;
        }
        Ok(self.contacts.iter_mut().try_for_each(|(_, recorder)| recorder.write(run))?)
    }

    fn other_files(&self) -> Vec<PathBuf> {
        let of_contacts = self.contacts.iter().flat_map(|(_, recorder)| recorder.other_files());
        self.states.iter().flat_map(|(_, recorder)| recorder.other_files()).chain(of_contacts).collect()
    }
}

impl Arguments {
    fn written(&self) -> impl Iterator<Item = &PathBuf> {
        self.out.iter().chain(&self.contacts).chain(&self.log).chain(&self.save)
    }
}

/// No earlier file is replaced until every new one is whole.
fn finish(arguments: &Arguments, run: &mut Run, outputs: Outputs<'_>, log: Option<Log>) -> Outcome {
    let mut files = CompleteFiles::default();
    if let Some(path) = &arguments.save {
        let bytes = run.to_bytes()?;
        let write = |mut file: AtomicFile| file.write_all(&bytes).and_then(|()| file.complete());
        files.add(AtomicFile::create(path).and_then(write).map_err(Failure::writing(path))?);
    }
    for (path, recorder) in outputs.states {
        files.add(recorder.complete().map_err(Failure::writing(path))?);
    }
    for (path, recorder) in outputs.contacts {
        files.add(recorder.complete().map_err(Failure::writing(path))?);
    }
    files.add(log.map(Log::complete).transpose()?.unwrap_or_default());
    files.commit().map_err(Failure::writing(Path::new("the results")))
}

/// Refuses, before any time is spent, what would fail at the end or write one file over another.
fn check_paths(arguments: &Arguments) -> Outcome {
    if let Some(log) = arguments.log.as_ref().filter(|log| !has_extension(log, "csv")) {
        return Err(Failure::input(format!("--log {}: the name must end in .csv", log.display())));
    }
    refuse_twice(arguments.written())?;
    // A .vtu file comes with a .pvd file of the same name.
    let series = |paths: &[PathBuf]| -> Vec<_> {
        paths
            .iter()
            .filter(|path| has_extension(path, "vtu") || has_extension(path, "pvd"))
            .map(|path| path.with_extension("pvd"))
            .collect()
    };
    series(&arguments.out)
        .iter()
        .try_for_each(|one| series(&arguments.contacts).iter().try_for_each(|other| refuse_twice([one, other])))?;
    arguments.save.iter().try_for_each(|path| AtomicFile::create(path).map(drop).map_err(Failure::writing(path)))
}

fn start(arguments: &Arguments, other_files: &[PathBuf]) -> Outcome<Run> {
    let mut scene = Scene::default();
    if let Some(name) = &arguments.scene {
        // Beside `--resume`, a scene only says which files to spare.
        let is_resumed = arguments.resume.is_some();
        scene = if is_resumed {
            Scene::load(name).unwrap_or_default()
        } else {
            load_scene(name, arguments.setup.bodies, &arguments.setup.set)?
        };
        spare_inputs(arguments.written().chain(other_files), name, &scene)?;
    }
    let gpu = (arguments.setup.backend == Backend::Gpu).then(|| arguments.setup.adapter.open()).transpose()?;
    let Some(path) = &arguments.resume else { return Ok(scene.start(gpu.as_ref())?) };
    Run::resume(gpu.as_ref(), path).map_err(|error| match error {
        Error::SavedWorld(_) => Failure::input(format!("{}: {error}", path.display())),
        Error::Io { .. } => Failure::input(error.to_string()),
        other => other.into(),
    })
}

pub fn run(arguments: &Arguments) -> Outcome {
    check_paths(arguments)?;
    catch_interrupts(arguments.written().cloned().collect());
    let mut outputs = Outputs::create(arguments)?;
    let other_files = outputs.other_files();
    arguments.save.iter().try_for_each(|save| other_files.iter().try_for_each(|other| refuse_twice([other, save])))?;
    let mut run = start(arguments, &other_files)?;
    // A resumed run has told of nothing yet.
    let told = if arguments.resume.is_some() { Vec::new() } else { run.warnings(&Snapshot::default()) };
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
        let (writes, logs) = (!outputs.is_empty() && is_due(arguments.every), log.is_some() && is_due(Some(log_every)));
        // Steps run unawaited up to the next one that is written, or that starts or stops the clock.
        if writes || logs || is_last || done == arguments.warmup {
            run.world.wait()?;
            timed += if done > arguments.warmup { clock.elapsed() } else { Duration::ZERO };
            log.iter_mut().filter(|_| logs).try_for_each(|log| log.write(&mut run))?;
            if writes || is_last {
                let states = run.world.read_states().wait()?;
                outputs.write(&mut run, &states)?;
                if is_last {
                    break states;
                }
            }
            clock = Instant::now();
        }
        let periods = [arguments.every.filter(|_| !outputs.is_empty()), log.as_ref().map(|_| log_every)];
        let pauses = (periods.into_iter().flatten().map(|every| every - run.world.steps() % every))
            .chain(arguments.warmup.checked_sub(done).filter(|&left| left > 0));
        done += run.advance_while(pauses.fold(arguments.steps - done, u64::min), |more| {
            progress.set_position(done + more);
            !is_interrupted()
        })?;
    };
    drop(progress);

    let summary = Summary::new(&mut run, &states)?.with_timing(timed, done.saturating_sub(arguments.warmup));
    finish(arguments, &mut run, outputs, log)?;
    run.warnings(&states).iter().filter(|warning| !told.contains(warning)).for_each(warn);
    say(if arguments.json { summary.to_json() } else { summary.to_string() })?;
    if done < arguments.steps {
        return Err(Failure::other(format!(
            "interrupted after {done} of {} steps; what was written is whole",
            arguments.steps
        )));
    }
    Ok(())
}
