//! Each kernel's time, from timestamp queries.

use super::buffer_table::Buffer;
use super::constants::WRENCH_RECORDS;
use super::context::Gpu;
use super::download::records;
use super::records::Counters;
use super::step::Dispatch;
use super::work::Conditions;
use crate::model::tuning::SWEEPS;
use crate::model::{KernelTime, Result};

#[derive(Clone, Debug)]
pub struct Timer {
    queries: wgpu::QuerySet,
    pub results: wgpu::Buffer,
}

impl Timer {
    /// `None` if the device has no timestamps.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        if !gpu.0.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let count = wgpu::QUERY_SET_MAX_QUERIES;
        let descriptor = wgpu::QuerySetDescriptor { label: Some("timestamps"), ty: wgpu::QueryType::Timestamp, count };
        let queries = gpu.guarded(|| gpu.0.device.create_query_set(&descriptor))?;
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Ok(Some(Self { queries, results: gpu.buffer("timestamps", 8 * u64::from(count), usage)? }))
    }

    pub fn can_time(&self, dispatches: usize) -> bool {
        2 * dispatches <= wgpu::QUERY_SET_MAX_QUERIES as usize
    }

    pub fn writes(&self, dispatch: usize) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * dispatch as u32),
            end_of_pass_write_index: Some(2 * dispatch as u32 + 1),
        }
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder, dispatches: usize) {
        encoder.resolve_query_set(&self.queries, 0..2 * dispatches as u32, &self.results, 0);
    }
}

/// Sums the times of a step's dispatches by kernel, in the order that the kernels first ran.
pub fn kernel_times(gpu: &Gpu, dispatches: &[Dispatch], timestamps: &[u8]) -> Vec<KernelTime> {
    let tick = f64::from(gpu.0.queue.get_timestamp_period()) * 1e-9;
    let mut times = Vec::<KernelTime>::new();
    for (dispatch, [start, end]) in dispatches.iter().zip(records::<[u64; 2]>(timestamps)) {
        let (kernel, seconds) = (dispatch.kernel, end.saturating_sub(start) as f64 * tick);
        match times.iter_mut().find(|time| time.kernel == kernel.source().name) {
            Some(time) => (time.seconds, time.dispatches) = (time.seconds + seconds, time.dispatches + 1),
            None => {
                times.push(KernelTime { kernel: kernel.source().name, stage: kernel.stage(), dispatches: 1, seconds })
            }
        }
    }
    times
}

/// What the sweeps and gathers of a step read and write, counting whole records and no cache.
pub fn solver_bytes(counters: &Counters, conditions: &Conditions) -> u64 {
    use Buffer::*;
    let bytes = |buffers: &[Buffer]| buffers.iter().map(|buffer| buffer.stride()).sum::<u64>();
    // A ball contact reads only the velocities, which are two thirds of a swept body.
    let velocity = 2 * SweptBodies.stride() / 3;
    let ball = bytes(&[BallPairs, BallGaps, BallImpulses, BallImpulses])
        + 2 * (bytes(&[Links, BallPairs, BallImpulses]) + velocity);
    // A sweep reads one plane of the gaps. Each body reads three of the wrench's records.
    let manifold = bytes(&[Manifolds, Points, Impulses, Impulses])
        + ManifoldGaps.stride() / 3
        + u64::from(WRENCH_RECORDS + 6) * Wrenches.stride()
        + 2 * bytes(&[SweptBodies, Links]);
    // Outside a substep's last sweep, only the first half of a motion is read.
    let body = bytes(&[Ranges, SolverBodies]) + velocity + Motions.stride() / 2;
    let sweep = ball * u64::from(counters.balls)
        + manifold * u64::from(counters.manifolds)
        + body * u64::from(conditions.slots);
    sweep * u64::from(SWEEPS * conditions.settings.substeps())
}
