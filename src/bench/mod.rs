//! The report on an adapter that `jostle bench --report` writes: the check, and times against size.

mod copy;
mod measure;

pub(crate) use measure::{Measurement, Method};
use serde::Serialize;
use serde_json::{Value, json};
use web_time::{Duration, Instant};

use crate::check::Finding;
use crate::gpu::Variant;
use crate::model::validate::invalid;
use crate::scene::{BuiltIn, Scene, SceneError};
use crate::{Error, Gpu, Result};

pub(crate) const SCENES: [&str; 5] = ["box-tumble", "box-pile", "ball-pile", "ball-bounce", "pyramid"];
pub(crate) const REPORTED_SIZES: [usize; 4] = [1000, 10_000, 100_000, 1_000_000];

/// Compiles every kernel, runs the [check](crate::check::compare), and then times the benchmark scenes at each size that
/// `time` allows. The result is JSON, whose `failures` are empty if all is well. `progress` is told what is being done,
/// and what share of that is done. It is [fit for a browser](crate).
pub async fn report(gpu: &Gpu, time: Duration, mut progress: impl FnMut(&str, f64)) -> Result<String> {
    let mut report = Report::begin(gpu).await?;
    report.check(gpu, &mut progress).await;
    let subjects: Vec<_> = SCENES.into_iter().flat_map(BuiltIn::named).map(Subject::BuiltIn).collect();
    let runs = REPORTED_SIZES.into_iter().flat_map(|size| (0..subjects.len()).map(move |index| (Some(size), index)));
    let listen = |update: Progress<'_>| {
        if let Progress::Step(label, done) = update {
            progress(&format!("Timing {label}"), done as f64 / Method::USUAL.all_steps() as f64);
        }
        Ok::<_, Box<dyn std::error::Error>>(())
    };
    let deadline = Some(Instant::now() + time.min(Duration::from_hours(24)));
    let timed = report.time(gpu, &subjects, runs.collect(), Method::USUAL, deadline, listen).await;
    timed
        .and_then(|()| Ok(serde_json::to_string_pretty(&report)?))
        .map_err(|error| invalid("report", error.to_string()))
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    version: &'static str,
    system: String,
    pub adapter: String,
    /// Bytes read plus bytes written.
    pub copy_bytes_per_second: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    kernels_compiled: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub check: Vec<Value>,
    runs: Vec<Measurement>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cliffs: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Value>,
    /// Runs that did not fit in the memory or the time.
    left_out: Vec<String>,
    pub failures: Vec<String>,
}

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program times files"))]
pub(crate) enum Subject {
    BuiltIn(BuiltIn),
    /// With its name.
    File(String, Box<Scene>),
}

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the program prints as it goes"))]
pub(crate) enum Progress<'a> {
    /// What is being timed, and its steps so far.
    Step(&'a str, u64),
    Timed(&'a Measurement),
    DoesNotFit(&'a str),
}

impl Report {
    pub async fn begin(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH).trim().to_owned(),
            adapter: gpu.info().to_string(),
            copy_bytes_per_second: copy::copy_speed(gpu).await?,
            ..Self::default()
        })
    }

    /// An adapter that fails is the one most worth a report, so no failure ends that.
    pub async fn check(&mut self, gpu: &Gpu, mut progress: impl FnMut(&str, f64)) {
        let mut tell = |task: &str, done: usize, all: usize| progress(task, done as f64 / all as f64);
        let kernels: Vec<_> = Variant::all().collect();
        match gpu.compile(&kernels, |done, all| tell("Compiling every kernel", done, all)).await {
            Ok(()) => self.kernels_compiled = Some(kernels.len()),
            Err(error) => self.failures.push(format!("a kernel: {error}")),
        }
        let tell = |done, all| tell("Checking against the CPU reference", done, all);
        let findings = crate::check::compare_async(gpu, crate::check::BODIES as usize, 1, tell).await;
        self.failures.extend(findings.as_ref().err().map(|error| format!("the check: {error}")));
        for finding in findings.unwrap_or_default() {
            let Finding { shapes, stage, quantity, compared, share, difference, tolerance, .. } = finding;
            let passes = finding.passes();
            self.failures
                .extend((!passes).then(|| format!("the check: {stage} ({quantity}) differs from the reference")));
            self.check.push(json!({
                "shapes": shapes, "stage": stage, "quantity": quantity, "compared": compared, "share": share,
                "difference": difference, "tolerance": tolerance, "passes": passes,
            }));
        }
    }

    /// A run is a size and a subject's index. With a deadline the small runs come first, and each foretells the time of
    /// its subject's next.
    pub async fn time<E: From<Error> + From<SceneError>>(
        &mut self,
        gpu: &Gpu,
        subjects: &[Subject],
        mut runs: Vec<(Option<usize>, usize)>,
        method: Method,
        deadline: Option<Instant>,
        mut listen: impl FnMut(Progress<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        if deadline.is_some() {
            runs.sort_unstable();
        }
        let mut seconds_a_body = vec![0.0; subjects.len()];
        for (size, index) in runs {
            let name = match &subjects[index] {
                Subject::BuiltIn(scene) => scene.name(),
                Subject::File(name, _) => name,
            };
            let (label, bodies) =
                (size.map_or(name.to_owned(), |size| format!("{name} with {size} bodies")), size.unwrap_or(1) as f64);
            let expected = Duration::from_secs_f64(seconds_a_body[index] * bodies);
            if deadline.is_some_and(|deadline| Instant::now() + expected > deadline) {
                self.left_out.push(format!("{label} would take too long"));
                continue;
            }
            let scene = match &subjects[index] {
                Subject::BuiltIn(scene) => scene.build(size)?,
                Subject::File(_, scene) => Scene::clone(scene),
            };
            match measure::measure(gpu, scene, name, method, |done| _ = listen(Progress::Step(&label, done))).await {
                Ok(run) => {
                    seconds_a_body[index] = 1e-3 * run.ms_per_step * method.all_steps() as f64 / bodies;
                    listen(Progress::Timed(&run))?;
                    self.runs.push(run);
                }
                Err(error @ (Error::Capacity { .. } | Error::OutOfMemory { .. })) => {
                    let excuse = format!("{label} does not fit: {error}");
                    listen(Progress::DoesNotFit(&excuse))?;
                    self.left_out.push(excuse);
                }
                Err(error) if deadline.is_some() => self.failures.push(format!("{label}: {error}")),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
