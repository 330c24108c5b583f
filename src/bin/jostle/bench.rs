//! `jostle bench`.

use std::time::Instant;

use clap::Args;
use jostle::interop::{self, wgpu};
use jostle::scene::BuiltIn;
use jostle::{BodyKind, Gpu};
use serde::Serialize;

use crate::common::{AdapterChoice, progress_bar};
use crate::failure::{Failure, Outcome, say, tell};

/// Steps that are run with timestamps, after the timed ones.
const PROFILED_STEPS: u32 = 5;

#[derive(Debug, Args)]
pub struct Arguments {
    /// Names from `jostle scenes`
    #[arg(default_values = ["box-tumble", "box-pile", "ball-pile", "pyramid"])]
    scenes: Vec<String>,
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
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterChoice,
}

#[derive(Debug, Serialize)]
struct Report {
    adapter: String,
    /// Bytes read plus bytes written.
    copy_bytes_per_second: f64,
    runs: Vec<Measurement>,
}

#[derive(Debug, Serialize)]
struct Measurement {
    scene: &'static str,
    bodies: usize,
    ms_per_step: f64,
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

pub fn bench(arguments: &Arguments) -> Outcome {
    let scenes: Vec<_> = arguments.scenes.iter().map(|name| BuiltIn::named(name)).collect::<Result<_, _>>()?;
    let gpu = arguments.adapter.open()?;
    let mut report =
        Report { adapter: gpu.info().to_string(), copy_bytes_per_second: copy_speed(&gpu)?, runs: Vec::new() };
    if !arguments.json {
        say(format_args!(
            "{}\nA plain buffer copy moves {:.1} GB/s. Sleep is off.\n",
            report.adapter,
            report.copy_bytes_per_second / 1e9
        ))?;
        say("scene          bodies   ms/step  dispatches   contacts  overlap mm    GPU MB  bytes/body  solver GB/s")?;
    }
    for scene in scenes {
        let large = [100_000, 500_000, 1_000_000].into_iter().filter(|_| !gpu.info().is_software).map(Some);
        let sizes: Vec<_> = match &arguments.bodies[..] {
            _ if scene.default_bodies().is_none() => vec![None],
            [] => std::iter::once(None).chain(large).collect(),
            sizes => sizes.iter().copied().map(Some).collect(),
        };
        for size in sizes {
            match measure(&gpu, &scene.build(size)?, scene.name(), arguments) {
                Ok(run) if arguments.json => report.runs.push(run),
                Ok(run) => print(&run)?,
                Err(error @ (jostle::Error::Capacity { .. } | jostle::Error::OutOfMemory { .. })) => {
                    tell(format_args!(
                        "{} does not fit with {} bodies: {error}",
                        scene.name(),
                        size.unwrap_or_default()
                    ));
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
    if arguments.json {
        say(serde_json::to_string(&report).map_err(|error| Failure::other(error.to_string()))?)?;
    }
    Ok(())
}

fn measure(
    gpu: &Gpu,
    scene: &jostle::scene::Scene,
    name: &'static str,
    arguments: &Arguments,
) -> jostle::Result<Measurement> {
    let mut scene = scene.clone();
    scene.settings = scene.settings.with_sleep(false);
    let mut run = scene.start(Some(gpu))?;
    run.world.prepare()?;
    let progress = progress_bar(u64::from(arguments.warmup) + u64::from(arguments.steps));
    let mut timed = |steps: u32| -> jostle::Result<f64> {
        let start = Instant::now();
        (0..steps).try_for_each(|_| run.step().map(|()| progress.inc(1)))?;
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
        scene: name,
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

fn print(run: &Measurement) -> Outcome {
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
        run.gpu_bytes / run.bodies as u64,
    ))?;
    let stages: Vec<_> = run.stages.iter().map(|part| format!("{} {:.2}", part.name, part.ms)).collect();
    say(format_args!(
        "    ms: {}",
        if stages.is_empty() { "no timestamps on this adapter".to_owned() } else { stages.join(", ") }
    ))
}

/// Bytes read plus bytes written in a second, by copies too large for any cache.
fn copy_speed(gpu: &Gpu) -> Outcome<f64> {
    const SIZE: u64 = 128 << 20;
    let (device, queue) = (interop::device(gpu), interop::queue(gpu));
    let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let buffers = [(); 2].map(|()| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: SIZE, usage, mapped_at_creation: false })
    });
    if let Some(error) = pollster::block_on(scope.pop()) {
        return Err(Failure::other(format!("no memory for the copy that speeds are compared with: {error}")));
    }
    let speed = |copies: usize| -> Outcome<f64> {
        let mut encoder = device.create_command_encoder(&Default::default());
        (0..copies)
            .for_each(|copy| encoder.copy_buffer_to_buffer(&buffers[copy % 2], 0, &buffers[1 - copy % 2], 0, SIZE));
        let start = Instant::now();
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| Failure::other(error.to_string()))?;
        Ok((2 * SIZE * copies as u64) as f64 / start.elapsed().as_secs_f64())
    };
    // The first copies pay for touching the memory.
    speed(2)?;
    speed(32)
}
