//! `jostle run`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use jostle::export::{AtomicFile, CsvWriter};
use jostle::{BodyKind, BodyStatus, Snapshot, World};
use serde::Serialize;

use crate::common::{
    AdapterChoice, Backend, catch_interrupts, has_extension, is_interrupted, load_scene, progress_bar,
};
use crate::failure::{Failure, Outcome, say, tell};

#[derive(Debug, Args)]
pub struct Arguments {
    /// A .toml or .json file, or a name from `jostle scenes`
    scene: PathBuf,
    /// The number of steps to take
    #[arg(long, value_name = "N")]
    steps: u64,
    /// The solver to use
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    backend: Backend,
    /// Write the states of the first and the last step to a .csv file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write every K-th step too
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Leave the first W steps out of the timing
    #[arg(long, value_name = "W", default_value_t = 0)]
    warmup: u64,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// The number of moving bodies in a built-in scene
    #[arg(long, value_name = "N")]
    bodies: Option<usize>,
    #[command(flatten)]
    adapter: AdapterChoice,
}

struct Output<'a> {
    path: &'a Path,
    writer: CsvWriter<AtomicFile>,
}

impl<'a> Output<'a> {
    fn create(path: &'a Path) -> Outcome<Self> {
        if !has_extension(path, "csv") {
            return Err(Failure::input(format!("--out {}: the name must end in .csv", path.display())));
        }
        Ok(Self { path, writer: AtomicFile::create(path).and_then(CsvWriter::new).map_err(Failure::writing(path))? })
    }

    fn write(&mut self, world: &World, states: &Snapshot) -> Outcome {
        self.writer.write(world, states).map_err(Failure::writing(self.path))
    }

    fn finish(self) -> Outcome {
        self.writer.into_inner().commit().map_err(Failure::writing(self.path))
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let scene = load_scene(&arguments.scene, arguments.bodies)?;
    catch_interrupts();
    let mut output = arguments.out.as_deref().map(Output::create).transpose()?;
    let gpu = (arguments.backend == Backend::Gpu).then(|| arguments.adapter.open()).transpose()?;
    let mut run = scene.start(gpu.as_ref())?;
    drop(scene);
    run.world.prepare()?;

    let progress = progress_bar(arguments.steps);
    let (mut done, mut timed) = (0, Duration::ZERO);
    while done < arguments.steps && !is_interrupted() {
        let until_due =
            arguments.every.filter(|_| output.is_some()).map(|every| (every - run.world.steps() % every) % every);
        if let Some(output) = output.as_mut().filter(|_| done == 0 || until_due == Some(0)) {
            let states = run.world.read_states()?;
            output.write(&run.world, &states)?;
        }
        // Steps run unawaited up to the next one that is written, or that starts the clock.
        let next_written =
            until_due.zip(arguments.every).map(|(due, every)| done.saturating_add(if due == 0 { every } else { due }));
        let is_timed = done >= arguments.warmup;
        let end = [Some(arguments.steps), next_written, (!is_timed).then_some(arguments.warmup)]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(done);
        let start = Instant::now();
        while done < end && !is_interrupted() {
            run.step()?;
            done += 1;
            progress.set_position(done);
        }
        run.world.wait()?;
        timed += if is_timed { start.elapsed() } else { Duration::ZERO };
    }
    drop(progress);

    let states = run.world.read_states()?;
    let summary = Summary::new(&mut run.world, &states, timed, done.saturating_sub(arguments.warmup))?;
    if let Some(mut output) = output {
        output.write(&run.world, &states)?;
        output.finish()?;
    }
    summary.print(arguments.json)?;
    if done < arguments.steps {
        return Err(Failure::other(format!(
            "interrupted after {done} of {} steps; what was written is whole",
            arguments.steps
        )));
    }
    Ok(())
}

#[derive(Debug, Serialize)]
struct Summary {
    backend: &'static str,
    adapter: String,
    steps: u64,
    bodies: usize,
    awake_bodies: usize,
    /// The numbers of the bodies that are set aside.
    set_aside: Vec<u32>,
    contacts: u64,
    max_penetration: f32,
    kinetic_energy: f64,
    state_hash: String,
    gpu_bytes: u64,
    ms_per_step: f64,
}

impl Summary {
    fn new(world: &mut World, states: &Snapshot, timed: Duration, timed_steps: u64) -> Outcome<Self> {
        let gpu_bytes = world.gpu_bytes();
        let contacts = world.read_contact_summary()?;
        let moving = || world.bodies().zip(states.iter()).filter(|((_, body), _)| body.kind() != BodyKind::Static);
        let with_status = |status: BodyStatus| moving().filter(move |(_, (_, state))| state.status == status);
        Ok(Self {
            backend: if world.gpu().is_some() { "gpu" } else { "cpu" },
            adapter: world.gpu().map_or("CPU reference".to_owned(), |gpu| gpu.info().to_string()),
            steps: world.steps(),
            bodies: moving().count(),
            awake_bodies: with_status(BodyStatus::Awake).count(),
            set_aside: with_status(BodyStatus::SetAside).map(|((id, _), _)| id.slot()).collect(),
            contacts: contacts.touching,
            max_penetration: contacts.deepest_overlap,
            kinetic_energy: with_status(BodyStatus::Awake)
                .map(|((_, body), (_, state))| body.kinetic_energy(state))
                .sum::<f64>()
                + 0.0,
            state_hash: format!("{:016x}", states.hash()),
            gpu_bytes,
            ms_per_step: timed.as_secs_f64() * 1e3 / timed_steps.max(1) as f64,
        })
    }

    fn print(&self, as_json: bool) -> Outcome {
        if let [first, ..] = self.set_aside[..] {
            let count = self.set_aside.len();
            tell(format_args!(
                "warning: set aside for leaving the world or turning non-finite: {count} in all, the first being body {first}"
            ));
        }
        if as_json {
            return say(serde_json::to_string(self).map_err(|error| Failure::other(error.to_string()))?);
        }
        say(format_args!(
            "{} bodies ({} awake), {} steps on {}",
            self.bodies, self.awake_bodies, self.steps, self.adapter
        ))?;
        say(format_args!("{:.3} ms a step, {:.1} MB of GPU memory", self.ms_per_step, self.gpu_bytes as f64 / 1e6))?;
        say(format_args!(
            "{} contacts, deepest overlap {:.3e} m, kinetic energy {:.6e} J",
            self.contacts, self.max_penetration, self.kinetic_energy
        ))?;
        say(format_args!("state hash {}", self.state_hash))
    }
}
