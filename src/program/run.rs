//! `jostle run`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::common::{Backend, Setup, load_scene, progress_bar};
use super::failure::{Failure, Outcome, say, warn};
use super::interrupts::{catch_interrupts, is_interrupted};
use super::outputs::{Files, Outputs};
use super::paths::{spare_inputs, spare_what_no_run_wrote};
use crate::scene::{Run, Scene, Summary};
use crate::{Error, Snapshot};

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, a robot's .urdf or .xml, or a name from `jostle scenes`
    #[arg(required_unless_present = "resume")]
    scene: Option<PathBuf>,
    /// The number of steps to take
    #[arg(long, value_name = "N")]
    steps: u64,
    #[command(flatten)]
    files: Files,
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

/// `written` are the files that the run would replace or remove.
fn start(arguments: &Arguments, written: &[PathBuf]) -> Outcome<Run> {
    let mut scene = Scene::default();
    if let Some(name) = &arguments.scene {
        // Beside `--resume`, a scene only says which files to spare.
        let is_resumed = arguments.resume.is_some();
        scene = if is_resumed {
            Scene::load(name).unwrap_or_default()
        } else {
            load_scene(name, arguments.setup.bodies, &arguments.setup.set)?
        };
        spare_inputs(written, name, &scene)?;
    }
    if arguments.resume.is_some() {
        spare_what_no_run_wrote(written)?;
    }
    let gpu = (arguments.setup.backend == Backend::Gpu).then(|| arguments.setup.adapter.open()).transpose()?;
    let Some(path) = &arguments.resume else { return Ok(scene.start(gpu.as_ref())?) };
    Run::resume(gpu.as_ref(), path).map_err(|error| match error {
        Error::SavedWorld(_) => Failure::input(format!("{}: {error}", path.display())),
        Error::Io { .. } => Failure::input(error.to_string()),
        other => other.into(),
    })
}

/// Gives the last states, the number of steps taken, and the time of those after the warm-up.
fn simulate(arguments: &Arguments, run: &mut Run, outputs: &mut Outputs<'_>) -> Outcome<(Snapshot, u64, Duration)> {
    let every = arguments.files.every.filter(|_| outputs.has_steps());
    let log_every = outputs.has_log().then_some(arguments.files.log_every.or(arguments.files.every).unwrap_or(10));
    run.world.prepare()?;
    let progress = progress_bar(arguments.steps);
    let (mut done, mut timed, mut clock) = (0, Duration::ZERO, Instant::now());
    loop {
        let is_last = done == arguments.steps || is_interrupted();
        let is_due = |every: Option<u64>| {
            done == 0 || is_last || every.is_some_and(|every| run.world.steps().is_multiple_of(every))
        };
        let (writes, logs) = (outputs.has_steps() && is_due(every), outputs.has_log() && is_due(log_every));
        // Steps run unawaited up to the next one that is written, or that starts or stops the clock.
        if writes || logs || is_last || done == arguments.warmup {
            run.world.wait()?;
            timed += if done > arguments.warmup { clock.elapsed() } else { Duration::ZERO };
            if logs {
                outputs.log(run)?;
            }
            if writes || is_last {
                let states = run.world.read_states().wait()?;
                outputs.write(run, &states)?;
                if is_last {
                    return Ok((states, done, timed));
                }
            }
            clock = Instant::now();
        }
        let pauses = ([every, log_every].into_iter().flatten().map(|every| every - run.world.steps() % every))
            .chain(arguments.warmup.checked_sub(done).filter(|&left| left > 0));
        done += run.advance_while(pauses.fold(arguments.steps - done, u64::min), |more| {
            progress.set_position(done + more);
            !is_interrupted()
        })?;
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    // Until the run has begun there is nothing to keep, so a signal ends the program at once.
    let mut run = start(arguments, &arguments.files.check()?)?;
    catch_interrupts(arguments.files.named().cloned().collect());
    // A resumed run has told of nothing yet.
    let told = if arguments.resume.is_some() { Vec::new() } else { run.warnings(&Snapshot::default()) };
    let mut outputs = Outputs::create(&arguments.files, &mut run)?;
    if arguments.resume.is_some() {
        outputs.go_on(&run)?;
    }
    let outcome = simulate(arguments, &mut run, &mut outputs).and_then(|(states, done, timed)| {
        let summary = Summary::new(&mut run, &states)?.with_timing(timed, done.saturating_sub(arguments.warmup));
        Ok((states, done, summary))
    });
    if outcome.is_err() {
        // The world is at its last complete step, unless the device has gone. The first error is the one to tell.
        let _ = (run.world.wait(), outputs.log(&mut run));
        let _ = run.world.read_states().wait().map(|states| outputs.write(&mut run, &states));
    }
    let (states, done, summary) = outputs.finish(&mut run, outcome)?;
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
