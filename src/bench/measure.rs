//! Times a scene, and then its stages.

use serde::Serialize;
use web_time::Instant;

use crate::scene::Scene;
use crate::{BodyKind, Gpu, KernelTime, Result};

/// Steps that are run with timestamps, after the timed ones.
const PROFILED_STEPS: u32 = 5;

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub warmup: u32,
    pub steps: u32,
    /// Whether times are by kernel, and not by stage.
    pub kernels: bool,
}

impl Method {
    pub const USUAL: Self = Self { warmup: 120, steps: 60, kernels: false };

    pub fn all_steps(self) -> u64 {
        u64::from(self.warmup) + u64::from(self.steps)
    }
}

#[derive(Debug, Serialize)]
pub struct Measurement {
    pub scene: String,
    pub bodies: usize,
    pub ms_per_step: f64,
    pub dispatches: u32,
    /// Those that are solved, which includes those that are only near.
    pub contacts: u32,
    pub max_penetration: f32,
    pub gpu_bytes: u64,
    /// `None` on an adapter with no timestamps.
    pub solver_bytes_per_second: Option<f64>,
    pub stages: Vec<Part>,
}

#[derive(Debug, Serialize)]
pub struct Part {
    pub name: &'static str,
    pub ms: f64,
}

/// `progress` is given the number of steps so far.
pub async fn measure(
    gpu: &Gpu,
    mut scene: Scene,
    name: &str,
    method: Method,
    mut progress: impl FnMut(u64),
) -> Result<Measurement> {
    scene.settings = scene.settings.with_sleep(false);
    let (mut run, mut ms_per_step) = (scene.start(Some(gpu))?, 0.0);
    run.world.prepare_async(|_, _| ()).await?;
    for (before, steps) in [(0, method.warmup), (method.warmup, method.steps)] {
        let start = Instant::now();
        let goes_on = |done: u64| {
            progress(u64::from(before) + done);
            true
        };
        run.advance_while_async(steps.into(), goes_on).await?;
        run.world.wait_async().await?;
        ms_per_step = 1e3 * start.elapsed().as_secs_f64() / f64::from(steps);
    }
    let (last, gpu_bytes) = (run.world.report().clone(), run.world.gpu_bytes());
    let max_penetration = run.world.read_contact_summary().await?.deepest_overlap;

    run.world.set_profiling(true);
    let (mut times, mut solver_bytes) = (Vec::new(), 0);
    for _ in 0..PROFILED_STEPS {
        run.advance_async(1).await?;
        run.world.wait_async().await?;
        solver_bytes += run.world.report().solver_bytes;
        times.extend_from_slice(&run.world.report().kernel_times);
    }
    let solver_seconds: f64 = times.iter().filter(|time| time.stage == "solver").map(|time| time.seconds).sum();
    let sums = KernelTime::sums(&times, |time| if method.kernels { time.kernel } else { time.stage });
    let part = |(name, seconds): (_, f64)| Part { name, ms: 1e3 * seconds / f64::from(PROFILED_STEPS) };
    Ok(Measurement {
        scene: name.to_owned(),
        bodies: scene.bodies.iter().filter(|body| body.kind() != BodyKind::Static).count(),
        ms_per_step,
        dispatches: last.dispatches,
        contacts: last.ball_contacts + last.manifolds,
        max_penetration,
        gpu_bytes,
        solver_bytes_per_second: (solver_seconds > 0.0).then(|| solver_bytes as f64 / solver_seconds),
        stages: sums.into_iter().map(part).collect(),
    })
}
