//! `jostle bench`.

mod bulk;
mod calls;
mod cliffs;
mod effects;
mod table;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;

use super::common::{AdapterChoice, built_in, has_extension, load_scene, progress_bar};
use super::failure::{Failure, Outcome, say, tell};
use crate::Gpu;
use crate::bench::{Method, Progress, REPORTED_SIZES, Report, SCENES, Subject};
use crate::platform::atomic_file::AtomicFile;
use crate::platform::waiting::in_place;

/// A report begins no run that it expects to end later than this. That leaves a minute for a wrong guess.
const REPORT_TIME: Duration = Duration::from_secs(240);

#[derive(Debug, Args)]
pub struct Arguments {
    /// Names from `jostle scenes`, or scene files
    #[arg(default_values = SCENES)]
    scenes: Vec<PathBuf>,
    /// Numbers of bodies, separated by commas [default: each scene's own, and on a GPU also 100000,500000,1000000]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    bodies: Vec<usize>,
    /// Steps to take before the timing starts
    #[arg(long, value_name = "W", default_value_t = Method::USUAL.warmup)]
    warmup: u32,
    /// Steps to time
    #[arg(long, value_name = "N", default_value_t = Method::USUAL.steps, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// Give each kernel's time, where the table would give each stage's
    #[arg(long)]
    kernels: bool,
    /// Time loads that could be slow out of all proportion, each against its plain twin, and no scenes
    #[arg(long, conflicts_with_all = ["scenes", "bodies", "kernels", "report"])]
    cliffs: bool,
    /// Time clumps, adhesion, periodic sides and wall maps, likewise. The usual size is 300000 balls, or 30000 with no
    /// GPU
    #[arg(long, conflicts_with_all = ["scenes", "cliffs", "kernels", "report"])]
    bulk: bool,
    /// Time concave props, heightfields, wind and water likewise, and how long models take to be ready. The usual size is
    /// 80000 convex pieces, or 8000 with no GPU
    #[arg(long, conflicts_with_all = ["scenes", "cliffs", "bulk", "calls", "kernels", "report"])]
    effects: bool,
    /// Time the library's calls, such as reads, rays and checkpoints, and no scenes. The usual sizes are 1000 and 20000
    #[arg(long, conflicts_with_all = ["scenes", "cliffs", "bulk", "kernels", "report"])]
    calls: bool,
    /// Write a .json file to send in: the adapter, the check, and the stages at each size that five minutes allow
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterChoice,
}

/// A scene file is read at once, so that a mistake in it costs no time.
fn subject(name: &Path, arguments: &Arguments) -> Outcome<Subject> {
    Ok(match built_in(name)? {
        Some(scene) => Subject::BuiltIn(scene),
        None => {
            Subject::File(name.display().to_string(), load_scene(name, arguments.bodies.first().copied(), &[])?.into())
        }
    })
}

fn sizes(subject: &Subject, arguments: &Arguments, gpu: &Gpu) -> Vec<Option<usize>> {
    let large = [100_000, 500_000, 1_000_000].into_iter().filter(|_| !gpu.info().is_software).map(Some);
    match &arguments.bodies[..] {
        _ if !matches!(subject, Subject::BuiltIn(scene) if scene.default_bodies().is_some()) => vec![None],
        [] if arguments.report.is_some() => REPORTED_SIZES.map(Some).into(),
        [] => std::iter::once(None).chain(large).collect(),
        sizes => sizes.iter().copied().map(Some).collect(),
    }
}

pub fn bench(arguments: &Arguments) -> Outcome {
    let deadline = arguments.report.as_ref().map(|_| Instant::now() + REPORT_TIME);
    let subjects: Vec<_> = arguments.scenes.iter().map(|name| subject(name, arguments)).collect::<Outcome<_>>()?;
    if let Some(path) = &arguments.report {
        if !has_extension(path, "json") {
            return Err(Failure::input(format!("--report {}: the name must end in .json", path.display())));
        }
        for (name, subject) in arguments.scenes.iter().zip(&subjects) {
            if let Subject::File(_, scene) = subject {
                crate::program::paths::spare_inputs(std::iter::once(path), name, scene)?;
            }
        }
        AtomicFile::create(path).map_err(Failure::writing(path))?;
    }
    let gpu = arguments.adapter.open()?;
    let show = |line: &dyn std::fmt::Display| if arguments.json { Ok(()) } else { say(line) };
    let mut report = in_place(Report::begin(&gpu))?;
    let sleep = if arguments.calls { "" } else { " Sleep is off." };
    let speed = report.copy_bytes_per_second / 1e9;
    show(&format_args!("{}\nA plain buffer copy moves {speed:.1} GB/s.{sleep}\n", report.adapter))?;
    if arguments.report.is_some() {
        pollster::block_on(report.check(&gpu, |_, _| ()));
        show(&format_args!(
            "The check made {} comparisons, with {} failures.\n",
            report.check.len(),
            report.failures.len()
        ))?;
    }
    if arguments.cliffs || arguments.bulk || arguments.effects {
        show(&cliffs::HEADING)?;
        let (cases, size) = match () {
            () if arguments.bulk => (&bulk::CASES[..], 30_000),
            () if arguments.effects => (&effects::CASES[..], 8000),
            () => (&cliffs::CASES[..], 0),
        };
        let size = arguments.bodies.first().copied().unwrap_or(if gpu.info().is_software { size } else { 10 * size });
        for case in cases {
            let cliff = case.measure(&gpu, size, arguments)?;
            show(&cliff)?;
            report.cliffs.push(json!(cliff));
        }
        for timed in if arguments.effects { effects::preparations()? } else { Vec::new() } {
            show(&timed)?;
            report.calls.push(json!(timed));
        }
    } else if arguments.calls {
        show(&calls::HEADING)?;
        for &bodies in if arguments.bodies.is_empty() { &calls::SIZES[..] } else { &arguments.bodies } {
            if !calls::BODIES.contains(&bodies) {
                return Err(Failure::input(format!("--bodies {bodies}: calls are timed with {:?}", calls::BODIES)));
            }
            for timed in calls::measure(&gpu, bodies)? {
                show(&timed)?;
                report.calls.push(json!(timed));
            }
        }
    } else {
        show(&table::HEADING)?;
        time_scenes(&gpu, &subjects, arguments, deadline, &mut report)?;
    }

    let as_failure = |error: serde_json::Error| Failure::other(error.to_string());
    if let Some(path) = &arguments.report {
        let text = serde_json::to_string_pretty(&report).map_err(as_failure)?;
        let write = |mut file: AtomicFile| writeln!(file, "{text}").and_then(|()| file.commit());
        AtomicFile::create(path).and_then(write).map_err(Failure::writing(path))?;
    }
    if arguments.json {
        say(serde_json::to_string(&report).map_err(as_failure)?)?;
    }
    match &report.failures[..] {
        [] => Ok(()),
        [first, ..] => Err(Failure::other(format!("{first}. The report has all {} failures", report.failures.len()))),
    }
}

fn time_scenes(
    gpu: &Gpu,
    subjects: &[Subject],
    arguments: &Arguments,
    deadline: Option<Instant>,
    report: &mut Report,
) -> Outcome {
    let runs = |index: usize| sizes(&subjects[index], arguments, gpu).into_iter().map(move |size| (size, index));
    let (method, mut bar) =
        (Method { warmup: arguments.warmup, steps: arguments.steps, kernels: arguments.kernels }, None);
    let listen = |progress: Progress<'_>| {
        bar.take_if(|_| !matches!(progress, Progress::Step(..)));
        match progress {
            Progress::Step(_, done) => bar.get_or_insert_with(|| progress_bar(method.all_steps())).set_position(done),
            Progress::Timed(_) if arguments.json => {}
            Progress::Timed(run) => table::print(run)?,
            Progress::DoesNotFit(excuse) => tell(excuse),
        }
        Ok(())
    };
    in_place(report.time(gpu, subjects, (0..subjects.len()).flat_map(runs).collect(), method, deadline, listen))
}
