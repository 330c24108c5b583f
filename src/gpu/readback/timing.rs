//! Each kernel's time in a step.

use wgpu_profiler::{GpuProfiler, GpuProfilerSettings};

use crate::gpu::device::context::Gpu;
use crate::gpu::pipeline::list::Dispatch;
use crate::model::{Error, KernelTime, Result};
use crate::platform::waiting::IN_BROWSER;

/// The timestamps of one step. Each has a profiler of its own, as a step may be dropped or run again.
pub struct Timing {
    profiler: GpuProfiler,
    dispatches: Vec<Dispatch>,
    /// The profiler never destroys these.
    query_sets: Vec<wgpu::QuerySet>,
}

impl std::fmt::Debug for Timing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Timing").finish_non_exhaustive()
    }
}

impl Drop for Timing {
    /// A browser would keep them until it next collects garbage, and Metal has only 32.
    fn drop(&mut self) {
        self.query_sets.iter().filter(|_| IN_BROWSER).for_each(wgpu::QuerySet::destroy);
    }
}

fn failure(error: impl std::error::Error) -> Error {
    Error::Device(format!("a step could not be timed: {error}"))
}

impl Timing {
    /// `None` if the device has no timestamps.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        if !gpu.0.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let settings = GpuProfilerSettings { enable_debug_groups: false, ..Default::default() };
        let profiler = GpuProfiler::new(&gpu.0.device, settings).map_err(failure)?;
        Ok(Some(Self { profiler, dispatches: Vec::new(), query_sets: Vec::new() }))
    }

    /// Times a pass of one dispatch.
    pub fn time<T>(
        &mut self,
        dispatch: Dispatch,
        encoder: &mut wgpu::CommandEncoder,
        fill: impl FnOnce(&mut wgpu::ComputePass<'_>) -> T,
    ) -> T {
        let query = self.profiler.begin_pass_query(dispatch.variant.source().name, encoder);
        let timestamp_writes = query.compute_pass_timestamp_writes();
        self.query_sets.extend(timestamp_writes.iter().map(|writes| writes.query_set.clone()));
        self.query_sets.dedup();
        self.dispatches.push(dispatch);
        let result =
            fill(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes }));
        self.profiler.end_query(encoder, query);
        result
    }

    /// Asks for the timestamps of a step that has run. Metal may not have written them within its own submission.
    pub fn fetch(&mut self, gpu: &Gpu) -> Result<()> {
        gpu.submit(|encoder| self.profiler.resolve_queries(encoder))?;
        gpu.guarded(|| self.profiler.end_frame())?.map_err(failure)?;
        gpu.poll(wgpu::PollType::Poll)
    }

    /// As `Owned::give_away`.
    pub fn give_away(&mut self) {
        self.query_sets.clear();
    }

    /// Once they have come: the times summed by kernel, in the order that the kernels first ran.
    pub fn take(&mut self, gpu: &Gpu) -> Option<Vec<KernelTime>> {
        let passes = self.profiler.process_finished_frame(gpu.0.queue.get_timestamp_period())?;
        let mut times = Vec::<KernelTime>::new();
        for (Dispatch { variant, .. }, pass) in self.dispatches.iter().zip(passes) {
            let (kernel, seconds) =
                (variant.source().name, pass.time.map_or(0.0, |time| (time.end - time.start).max(0.0)));
            match times.iter_mut().find(|time| time.kernel == kernel) {
                Some(time) => (time.seconds, time.dispatches) = (time.seconds + seconds, time.dispatches + 1),
                None => times.push(KernelTime { kernel, stage: variant.kernel.stage(), dispatches: 1, seconds }),
            }
        }
        Some(times)
    }
}
