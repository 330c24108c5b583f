//! Records one piece of work into a command encoder.

use std::ops::Range;

use super::Gpu;
use super::buffers::{Buffer, Buffers, STAGE_STRIDE};
use super::capacity::{Capacity, Unit};
use super::constants::{ROW_WORKGROUPS, WORKGROUP};
use super::download::Download;
use super::jobs::{Scene, Work};
use super::kernels::{Kernel, Over};
use super::records::Parameters;
use super::step::{self, Dispatch};
use super::timing::Timer;
use crate::model::tuning::Softness;
use crate::model::{Result, Settings};

/// What a job left in an encoder.
#[derive(Debug)]
pub struct Recording {
    /// The plan, the counters, the timestamps, and then whatever the job reads.
    pub download: Download,
    pub dispatches: Vec<Dispatch>,
}

#[derive(Debug)]
pub struct Encoder {
    pub gpu: Gpu,
    pub buffers: Buffers,
    pub capacity: Capacity,
    pub timer: Option<Timer>,
    /// What the parameter buffer holds, once all that is recorded has run.
    parameters: Option<Parameters>,
}

impl Encoder {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        let capacity = Capacity::new(gpu.0.buffer_limit, settings.contact_capacity());
        Ok(Self { gpu: gpu.clone(), buffers: Buffers::new(gpu)?, capacity, timer: None, parameters: None })
    }

    /// Lets work run again after a halt.
    pub fn resume(&mut self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(self.buffers.get(Buffer::Plan), 0, None);
        self.parameters = None;
    }

    /// If this fails, nothing that changes the world has been recorded.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, work: &Work) -> Result<Recording> {
        let mut reads: &[(Buffer, Range<u64>)] = &[];
        let (parameters, dispatches) = match work {
            Work::Edit(edits) => {
                self.upload(Buffer::Edits, bytemuck::cast_slice(edits))?;
                (
                    Some(Parameters { edits: edits.len() as u32, ..Default::default() }),
                    vec![Dispatch { kernel: Kernel::Edit, stage: 0 }],
                )
            }
            Work::Step(scene) => {
                let parameters = self.prepare(encoder, scene)?;
                (Some(parameters), step::step(&scene.census, parameters.substeps, self.capacity.has_hub_passes))
            }
            Work::Rehearse(scene) => {
                let parameters = Parameters { slots: 0, ..self.prepare(encoder, scene)? };
                (Some(parameters), step::step(&scene.census, 1, false))
            }
            Work::Survey { scene, looks_ahead } => {
                let parameters = self.prepare(encoder, scene)?;
                let time_step = if *looks_ahead { parameters.time_step } else { 0.0 };
                (Some(Parameters { time_step, ..parameters }), step::survey(&scene.census))
            }
            Work::Read(parts) => {
                reads = parts;
                (None, Vec::new())
            }
        };
        let groups: Vec<_> =
            dispatches.iter().map(|dispatch| self.buffers.group(dispatch.kernel)).collect::<Result<_>>()?;
        let timer =
            self.timer.clone().filter(|timer| matches!(work, Work::Step(_)) && timer.can_time(dispatches.len()));
        let timed_bytes = timer.as_ref().map_or(0, |_| 16 * dispatches.len() as u64);

        let whole = |buffer: Buffer| (self.buffers.get(buffer).clone(), 0..buffer.stride());
        let times = timer.as_ref().map_or(self.buffers.get(Buffer::Plan), |timer| &timer.results);
        let mut sources = vec![whole(Buffer::Plan), whole(Buffer::Counters), (times.clone(), 0..timed_bytes)];
        sources.extend(reads.iter().map(|(buffer, range)| (self.buffers.get(*buffer).clone(), range.clone())));
        let download = Download::new(&self.gpu, sources)?;

        self.buffers.record_moves(encoder);
        if let Some(parameters) = parameters {
            self.set_parameters(encoder, parameters)?;
            self.dispatch(encoder, &dispatches, &groups, &parameters, timer.as_ref())?;
        }
        Ok(Recording { download: download.record(encoder), dispatches })
    }

    /// Fills a new buffer. One that earlier work uses cannot be written, as a write lands before the whole submission.
    fn upload(&mut self, buffer: Buffer, bytes: &[u8]) -> Result<()> {
        self.buffers.replace(buffer, bytes.len() as u64)?;
        self.gpu.guarded(|| self.gpu.0.queue.write_buffer(self.buffers.get(buffer), 0, bytes))
    }

    fn set_parameters(&mut self, encoder: &mut wgpu::CommandEncoder, parameters: Parameters) -> Result<()> {
        if self.parameters != Some(parameters) {
            let (size, usage) =
                (Buffer::Parameters.stride(), wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST);
            let source = self.gpu.buffer("parameters", size, usage)?;
            self.gpu.0.queue.write_buffer(&source, 0, bytemuck::bytes_of(&parameters));
            encoder.copy_buffer_to_buffer(&source, 0, self.buffers.get(Buffer::Parameters), 0, size);
            self.parameters = Some(parameters);
        }
        Ok(())
    }

    /// Sizes and clears the buffers for collision detection.
    fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene) -> Result<Parameters> {
        self.capacity.guess(&scene.census);
        self.buffers.resize(&self.capacity, |_| true).inspect_err(|_| self.capacity.retreat())?;
        for buffer in [Buffer::Counters, Buffer::Grid, Buffer::Cells, Buffer::ScanSums] {
            encoder.clear_buffer(self.buffers.get(buffer), 0, None);
        }
        let (settings, capacity) = (&scene.settings, &self.capacity);
        let softness = Softness::new(settings);
        Ok(Parameters {
            gravity: settings.gravity(),
            time_step: settings.time_step() as f32,
            substep: softness.substep as f32,
            compliance: softness.compliance as f32,
            recovery: softness.recovery as f32,
            restitution_threshold: settings.restitution_threshold(),
            substeps: settings.substeps(),
            slots: scene.slots,
            buckets: capacity.buckets(),
            has_hub_passes: capacity.has_hub_passes.into(),
            ball_capacity: capacity.count(Unit::Balls),
            pair_capacity: capacity.count(Unit::Pairs),
            manifold_capacity: capacity.count(Unit::Manifolds),
            link_capacity: capacity.count(Unit::Links),
            history_capacity: capacity.count(Unit::History),
            pair_limit: capacity.most(Unit::Pairs),
            ..Default::default()
        })
    }

    fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        dispatches: &[Dispatch],
        groups: &[wgpu::BindGroup],
        parameters: &Parameters,
        timer: Option<&Timer>,
    ) -> Result<()> {
        // Timestamps are written at the ends of a pass, so each timed dispatch has its own.
        let pass_length = if timer.is_some() { 1 } else { dispatches.len() };
        for (index, (dispatches, groups)) in dispatches.chunks(pass_length).zip(groups.chunks(pass_length)).enumerate()
        {
            let timestamp_writes = timer.map(|timer| timer.writes(index));
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("jostle"), timestamp_writes });
            for (dispatch, group) in dispatches.iter().zip(groups) {
                let pipeline = self.gpu.pipeline(dispatch.kernel)?;
                let has_stage = pipeline.bindings.iter().any(|binding| binding.buffer == Buffer::Stage);
                pass.set_pipeline(&pipeline.pipeline);
                pass.set_bind_group(0, group, &[dispatch.stage * STAGE_STRIDE][..has_stage.into()]);
                let threads = match dispatch.kernel.description().over {
                    Over::Slots => parameters.slots.max(1),
                    Over::Chunks => parameters.buckets / 32,
                    Over::Edits => parameters.edits,
                    Over::Once => 1,
                    Over::Planned(_) if parameters.slots == 0 => 1,
                    Over::Planned(offset) => {
                        pass.dispatch_workgroups_indirect(self.buffers.get(Buffer::Plan), offset as u64);
                        continue;
                    }
                };
                let workgroups = threads.div_ceil(WORKGROUP);
                pass.dispatch_workgroups(workgroups.min(ROW_WORKGROUPS), workgroups.div_ceil(ROW_WORKGROUPS), 1);
            }
        }
        if let Some(timer) = timer {
            timer.resolve(encoder, dispatches.len());
        }
        Ok(())
    }
}
