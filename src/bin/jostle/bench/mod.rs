//! `jostle bench`.

mod cliffs;
mod copy;
mod scenes;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use jostle::export::AtomicFile;
use jostle::scene::{BuiltIn, Scene};
use jostle::{Error, Gpu};
use serde::Serialize;
use serde_json::{Value, json};

use crate::common::{AdapterChoice, built_in, has_extension, load_scene};
use crate::failure::{Failure, Outcome, say, tell};

const SCENES: [&str; 5] = ["box-tumble", "box-pile", "ball-pile", "ball-bounce", "pyramid"];
const REPORTED_SIZES: [usize; 4] = [1000, 10_000, 100_000, 1_000_000];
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
    #[arg(long, value_name = "W", default_value_t = 120)]
    warmup: u32,
    /// Steps to time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// Give each kernel's time, where the table would give each stage's
    #[arg(long)]
    kernels: bool,
    /// Time loads that could be slow out of all proportion, each against its plain twin, and no scenes
    #[arg(long, conflicts_with_all = ["scenes", "bodies", "kernels", "report"])]
    cliffs: bool,
    /// Write a .json file to send in: the adapter, the check, and the stages at each size that five minutes allow
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterChoice,
}

#[derive(Debug, Default, Serialize)]
struct Report {
    version: &'static str,
    system: String,
    adapter: String,
    /// Bytes read plus bytes written.
    copy_bytes_per_second: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    check: Vec<Value>,
    runs: Vec<scenes::Measurement>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cliffs: Vec<cliffs::Cliff>,
    /// Runs that did not fit in the memory or the time.
    left_out: Vec<String>,
    failures: Vec<String>,
}

/// A scene file is read at once, so that a mistake in it costs no time.
enum Source {
    BuiltIn(BuiltIn),
    File(String, Box<Scene>),
}

impl Source {
    fn new(name: &Path, arguments: &Arguments) -> Outcome<Self> {
        Ok(match built_in(name)? {
            Some(scene) => Self::BuiltIn(scene),
            None => Self::File(name.display().to_string(), load_scene(name, arguments.bodies.first().copied())?.into()),
        })
    }

    fn name(&self) -> &str {
        match self {
            Self::BuiltIn(scene) => scene.name(),
            Self::File(name, _) => name,
        }
    }

    fn build(&self, size: Option<usize>) -> Outcome<Scene> {
        Ok(match self {
            Self::BuiltIn(scene) => scene.build(size)?,
            Self::File(_, scene) => Scene::clone(scene),
        })
    }

    fn sizes(&self, arguments: &Arguments, gpu: &Gpu) -> Vec<Option<usize>> {
        let large = [100_000, 500_000, 1_000_000].into_iter().filter(|_| !gpu.info().is_software).map(Some);
        match &arguments.bodies[..] {
            _ if !matches!(self, Self::BuiltIn(scene) if scene.default_bodies().is_some()) => vec![None],
            [] if arguments.report.is_some() => REPORTED_SIZES.map(Some).into(),
            [] => std::iter::once(None).chain(large).collect(),
            sizes => sizes.iter().copied().map(Some).collect(),
        }
    }
}

pub fn bench(arguments: &Arguments) -> Outcome {
    let deadline = arguments.report.as_ref().map(|_| Instant::now() + REPORT_TIME);
    let sources: Vec<_> = arguments.scenes.iter().map(|name| Source::new(name, arguments)).collect::<Outcome<_>>()?;
    if let Some(path) = &arguments.report {
        if !has_extension(path, "json") {
            return Err(Failure::input(format!("--report {}: the name must end in .json", path.display())));
        }
        for (name, source) in arguments.scenes.iter().zip(&sources) {
            if let Source::File(_, scene) = source {
                crate::paths::spare_inputs(std::iter::once(path), name, scene)?;
            }
        }
        AtomicFile::create(path).map_err(Failure::writing(path))?;
    }
    let gpu = arguments.adapter.open()?;
    let show = |line: &dyn std::fmt::Display| if arguments.json { Ok(()) } else { say(line) };
    let mut report = Report {
        version: env!("CARGO_PKG_VERSION"),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        adapter: gpu.info().to_string(),
        copy_bytes_per_second: copy::copy_speed(&gpu)?,
        ..Report::default()
    };
    let speed = report.copy_bytes_per_second / 1e9;
    show(&format_args!("{}\nA plain buffer copy moves {speed:.1} GB/s. Sleep is off.\n", report.adapter))?;
    if arguments.report.is_some() {
        check(&gpu, &mut report);
        show(&format_args!(
            "The check made {} comparisons, with {} failures.\n",
            report.check.len(),
            report.failures.len()
        ))?;
    }
    if arguments.cliffs {
        show(&cliffs::HEADING)?;
        for cliff in cliffs::measure(&gpu, arguments) {
            let cliff = cliff?;
            show(&cliff)?;
            report.cliffs.push(cliff);
        }
    } else {
        show(&scenes::HEADING)?;
        time_scenes(&gpu, &sources, arguments, deadline, &mut report)?;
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

/// An adapter that fails is the one most worth a report, so no failure ends that.
fn check(gpu: &Gpu, report: &mut Report) {
    let findings = jostle::check::compare(gpu, crate::inspect::CHECKED_BODIES as usize, 1);
    report.failures.extend(findings.as_ref().err().map(|error| format!("the check: {error}")));
    for finding in findings.unwrap_or_default() {
        let jostle::check::Finding { shapes, stage, quantity, compared, share, difference, tolerance, .. } = finding;
        let passes = finding.passes();
        report
            .failures
            .extend((!passes).then(|| format!("the check: {stage} ({quantity}) differs from the reference")));
        report.check.push(json!({
            "shapes": shapes, "stage": stage, "quantity": quantity, "compared": compared, "share": share,
            "difference": difference, "tolerance": tolerance, "passes": passes,
        }));
    }
}

/// With a deadline the small runs come first, and each foretells the time of its scene's next.
fn time_scenes(
    gpu: &Gpu,
    sources: &[Source],
    arguments: &Arguments,
    deadline: Option<Instant>,
    report: &mut Report,
) -> Outcome {
    let runs = |index: usize| sources[index].sizes(arguments, gpu).into_iter().map(move |size| (size, index));
    let mut runs: Vec<_> = (0..sources.len()).flat_map(runs).collect();
    if deadline.is_some() {
        runs.sort_unstable();
    }
    let mut seconds_a_body = vec![0.0; sources.len()];
    for (size, index) in runs {
        let (name, bodies) = (sources[index].name(), size.unwrap_or(1) as f64);
        let label = size.map_or(name.to_owned(), |size| format!("{name} with {size} bodies"));
        let expected = Duration::from_secs_f64(seconds_a_body[index] * bodies);
        if deadline.is_some_and(|deadline| Instant::now() + expected > deadline) {
            report.left_out.push(format!("{label} would take too long"));
            continue;
        }
        match scenes::measure(gpu, sources[index].build(size)?, name, arguments) {
            Ok(run) => {
                let steps = f64::from(arguments.warmup) + f64::from(arguments.steps);
                seconds_a_body[index] = 1e-3 * run.ms_per_step * steps / bodies;
                if !arguments.json {
                    scenes::print(&run)?;
                }
                report.runs.push(run);
            }
            Err(error @ (Error::Capacity { .. } | Error::OutOfMemory { .. })) => {
                tell(format_args!("{label} does not fit: {error}"));
                report.left_out.push(format!("{label} does not fit: {error}"));
            }
            Err(error) if deadline.is_some() => report.failures.push(format!("{label}: {error}")),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
