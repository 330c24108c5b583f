//! Times a scene, and then its stages.

use std::time::Instant;

use jostle::scene::Scene;
use jostle::{BodyKind, Gpu};
use serde::Serialize;

use super::Arguments;
use crate::common::progress_bar;
use crate::failure::{Outcome, say};

/// Steps that are run with timestamps, after the timed ones.
const PROFILED_STEPS: u32 = 5;
pub const HEADING: &str =
    "scene          bodies   ms/step  dispatches   contacts  overlap mm    GPU MB  bytes/body  solver GB/s";

#[derive(Debug, Serialize)]
pub struct Measurement {
    scene: String,
    bodies: usize,
    pub ms_per_step: f64,
    dispatches: u32,
    /// Those that are solved, which includes those that are only near.
    contacts: u32,
    max_penetration: f32,
    gpu_bytes: u64,
    /// `None` on an adapter with no timestamps.
    solver_bytes_per_second: Option<f64>,
    stages: Vec<Part>,
}

#[derive(Debug, Serialize)]
struct Part {
    name: &'static str,
    ms: f64,
}

pub fn measure(gpu: &Gpu, mut scene: Scene, name: &str, arguments: &Arguments) -> jostle::Result<Measurement> {
    scene.settings = scene.settings.with_sleep(false);
    let mut run = scene.start(Some(gpu))?;
    run.world.prepare()?;
    let progress = progress_bar(u64::from(arguments.warmup) + u64::from(arguments.steps));
    let mut timed = |steps: u32| -> jostle::Result<f64> {
        let start = Instant::now();
        run.advance_while(steps.into(), |_| {
            progress.inc(1);
            true
        })?;
        run.world.wait().map(|()| start.elapsed().as_secs_f64())
    };
    timed(arguments.warmup)?;
    let ms_per_step = 1e3 * timed(arguments.steps)? / f64::from(arguments.steps);
    let (last, gpu_bytes) = (run.world.report().clone(), run.world.gpu_bytes());
    let max_penetration = run.world.read_contact_summary()?.deepest_overlap;

    run.world.set_profiling(true)?;
    let (mut stages, mut solver_seconds, mut solver_bytes) = (Vec::<Part>::new(), 0.0, 0);
    for _ in 0..PROFILED_STEPS {
        run.step()?;
        run.world.wait()?;
        solver_bytes += run.world.report().solver_bytes;
        for time in &run.world.report().kernel_times {
            solver_seconds += if time.stage == "solver" { time.seconds } else { 0.0 };
            let name = if arguments.kernels { time.kernel } else { time.stage };
            let ms = 1e3 * time.seconds / f64::from(PROFILED_STEPS);
            match stages.iter_mut().find(|part| part.name == name) {
                Some(part) => part.ms += ms,
                None => stages.push(Part { name, ms }),
            }
        }
    }
    Ok(Measurement {
        scene: name.to_owned(),
        bodies: scene.bodies.iter().filter(|body| body.kind() != BodyKind::Static).count(),
        ms_per_step,
        dispatches: last.dispatches,
        contacts: last.ball_contacts + last.manifolds,
        max_penetration,
        gpu_bytes,
        solver_bytes_per_second: (solver_seconds > 0.0).then(|| solver_bytes as f64 / solver_seconds),
        stages,
    })
}

pub fn print(run: &Measurement) -> Outcome {
    let solver = run.solver_bytes_per_second.map_or("-".to_owned(), |speed| format!("{:.1}", speed / 1e9));
    say(format_args!(
        "{:<12} {:>8} {:>9.2} {:>11} {:>10} {:>11.1} {:>9.1} {:>11} {solver:>12}",
        run.scene,
        run.bodies,
        run.ms_per_step,
        run.dispatches,
        run.contacts,
        1e3 * run.max_penetration,
        run.gpu_bytes as f64 / 1e6,
        run.gpu_bytes / run.bodies.max(1) as u64,
    ))?;
    let stages: Vec<_> = run.stages.iter().map(|part| format!("{} {:.2}", part.name, part.ms)).collect();
    say(format_args!(
        "    ms: {}",
        if stages.is_empty() { "no timestamps on this adapter".to_owned() } else { stages.join(", ") }
    ))
}
