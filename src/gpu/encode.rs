//! Records one piece of work into a command encoder.

use std::mem::offset_of;
use std::ops::Range;

use super::buffer_table::{Buffer, ITERATION_STRIDE, Unit};
use super::buffers::Buffers;
use super::capacity::Capacity;
use super::constants::{ROW_WORKGROUPS, SLOTS_IN_A_SUM, WORKGROUP};
use super::context::Gpu;
use super::download::Download;
use super::kernels::{Kernel, Listed, Over};
use super::records::{Parameters, Plan};
use super::step::{self, BUILD_GRID, Dispatch, List};
use super::timing::Timer;
use super::work::{Conditions, Work};
use crate::model::effort::least_of_note;
use crate::model::softness::{Softness, middle, rest_speed};
use crate::model::tuning::SWEEPS;
use crate::model::{Result, Settings};

/// What a job left in an encoder.
#[derive(Debug)]
pub struct Recording {
    /// The plan, the counters, the timestamps, and then whatever the job reads.
    pub download: Download,
    pub dispatches: Vec<Dispatch>,
    /// The copies of outgrown buffers that came before it.
    pub moves: Vec<[wgpu::Buffer; 2]>,
}

#[derive(Debug)]
pub struct Encoder {
    pub gpu: Gpu,
    pub buffers: Buffers,
    pub capacity: Capacity,
    pub timer: Option<Timer>,
    /// Whether each dispatch is submitted and awaited alone, so that other work on the queue can run in between.
    pub is_yielding: bool,
    /// What the parameter buffer holds, once all that is recorded has run.
    pub parameters: Option<Parameters>,
}

impl Encoder {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        let capacity = Capacity::new(gpu.0.buffer_limit, settings.contact_capacity());
        Ok(Self {
            gpu: gpu.clone(),
            buffers: Buffers::new(gpu)?,
            capacity,
            timer: None,
            is_yielding: false,
            parameters: None,
        })
    }

    /// Lets work run again after a halt.
    pub fn resume(&mut self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(self.buffers.get(Buffer::Plan), 0, None);
        self.parameters = None;
    }

    /// If this fails, nothing that changes the world has been recorded.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, work: &Work) -> Result<Recording> {
        let (parameters, List { dispatches, .. }) = self.plan(encoder, work)?;
        let groups: Vec<_> =
            dispatches.iter().map(|dispatch| self.buffers.group(dispatch.kernel)).collect::<Result<_>>()?;
        let timer =
            self.timer.clone().filter(|timer| matches!(work, Work::Step(..)) && timer.can_time(dispatches.len()));
        let timed_bytes = timer.as_ref().map_or(0, |_| 16 * dispatches.len() as u64);

        let whole = |buffer: Buffer| (self.buffers.get(buffer).clone(), 0..buffer.stride());
        let times = timer.as_ref().map_or(self.buffers.get(Buffer::Plan), |timer| &timer.results);
        let mut sources = vec![whole(Buffer::Plan), whole(Buffer::Counters), (times.clone(), 0..timed_bytes)];
        sources.extend(
            reads(work, &parameters).into_iter().map(|(buffer, range)| (self.buffers.get(buffer).clone(), range)),
        );
        let download = Download::new(&self.gpu, sources)?;

        let moves = self.buffers.record_moves(encoder);
        match work {
            Work::Write(buffer, offset, bytes) => self.write(encoder, *buffer, *offset, bytes)?,
            Work::Step(Conditions { part, .. }, _) if part.index == 0 && self.capacity.extras.previous_poses => {
                self.keep_poses(encoder)
            }
            _ => {}
        }
        if !dispatches.is_empty() {
            self.set_parameters(encoder, parameters)?;
            self.dispatch(encoder, &dispatches, &groups, &parameters, timer.as_ref())?;
        }
        Ok(Recording { download: download.record(encoder), dispatches, moves })
    }

    /// Sizes, fills and clears the buffers that a job uses, and says what it runs.
    fn plan(&mut self, encoder: &mut wgpu::CommandEncoder, work: &Work) -> Result<(Parameters, List)> {
        let plain = Parameters { has_previous_poses: self.capacity.extras.previous_poses.into(), ..Default::default() };
        Ok(match work {
            Work::Edit(edits) | Work::Stop(edits) => {
                let rows = edits.iter().map(|edit| edit.body.material + 1).max().unwrap_or(0);
                self.capacity.reserve(Unit::Materials, rows.into())?;
                self.buffers.resize(&self.capacity, |buffer| buffer == Buffer::Materials)?;
                (Parameters { items: self.upload(Buffer::Edits, edits)?, ..plain }, List::of(&[Kernel::Edit]))
            }
            Work::JointEdit(edits) => {
                (Parameters { items: self.upload(Buffer::JointEdits, edits)?, ..plain }, List::of(&[Kernel::JointEdit]))
            }
            Work::Blast(conditions, blasts) => (
                Parameters { items: self.upload(Buffer::Probes, blasts)?, slots: conditions.slots, ..plain },
                List::of(&[Kernel::Blast]),
            ),
            Work::Step(conditions, pushes) => {
                let parameters =
                    Parameters { items: self.upload(Buffer::Pushes, pushes)?, ..self.prepare(encoder, conditions)? };
                (parameters, step::step(conditions, parameters.substeps, !pushes.is_empty(), &self.capacity))
            }
            Work::Rehearse(conditions) => (
                Parameters { slots: 0, joints: 0, ..self.prepare(encoder, conditions)? },
                step::step(conditions, 1, false, &self.capacity),
            ),
            Work::Contacts { conditions, looks_ahead, .. } => {
                let parameters = self.prepare(encoder, conditions)?;
                let time_step = if *looks_ahead { parameters.time_step } else { 0.0 };
                (
                    Parameters { time_step, may_sleep: 0, ..parameters },
                    step::contacts_alone(&conditions.census, &self.capacity),
                )
            }
            Work::Rays(conditions, probes) | Work::Overlaps(conditions, probes) => {
                self.capacity.expect(Unit::Reports, probes.len() as u32);
                let items = self.upload(Buffer::Probes, probes)?;
                let parameters =
                    Parameters { items, time_step: 0.0, may_sleep: 0, ..self.prepare(encoder, conditions)? };
                encoder.clear_buffer(self.buffers.get(Buffer::Extents), 0, None);
                let mut list = List::of(&BUILD_GRID);
                list.run(if let Work::Rays(..) = work {
                    &[Kernel::Extents, Kernel::Rays]
                } else {
                    &[Kernel::Overlaps, Kernel::Plan]
                });
                (parameters, list)
            }
            Work::Sums(conditions) => {
                let items = conditions.slots.div_ceil(SLOTS_IN_A_SUM).max(1);
                self.buffers.replace(Buffer::Sums, u64::from(items) * Buffer::Sums.stride())?;
                (
                    Parameters { items, slots: conditions.slots, gravity: conditions.settings.gravity(), ..plain },
                    List::of(&[Kernel::Sums]),
                )
            }
            Work::Write(..) | Work::Read(_) => (plain, List::default()),
        })
    }

    fn keep_poses(&self, encoder: &mut wgpu::CommandEncoder) {
        let [poses, previous] = [Buffer::Poses, Buffer::PreviousPoses].map(|buffer| self.buffers.get(buffer));
        encoder.copy_buffer_to_buffer(poses, 0, previous, 0, poses.size().min(previous.size()));
    }

    /// Fills a new buffer. One that earlier work uses cannot be written, as a write lands before the whole submission.
    fn upload<T: bytemuck::Pod>(&mut self, buffer: Buffer, items: &[T]) -> Result<u32> {
        if !items.is_empty() {
            self.buffers.replace(buffer, size_of_val(items) as u64)?;
            self.gpu
                .guarded(|| self.gpu.0.queue.write_buffer(self.buffers.get(buffer), 0, bytemuck::cast_slice(items)))?;
        }
        Ok(items.len() as u32)
    }

    /// Writes in its turn among what is recorded.
    fn write(&self, encoder: &mut wgpu::CommandEncoder, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let source = self.gpu.buffer(buffer.name(), bytes.len() as u64, usage)?;
        self.gpu.guarded(|| self.gpu.0.queue.write_buffer(&source, 0, bytes))?;
        encoder.copy_buffer_to_buffer(&source, 0, self.buffers.get(buffer), offset, source.size());
        Ok(())
    }

    fn set_parameters(&mut self, encoder: &mut wgpu::CommandEncoder, parameters: Parameters) -> Result<()> {
        if self.parameters != Some(parameters) {
            self.write(encoder, Buffer::Parameters, 0, bytemuck::bytes_of(&parameters))?;
            self.parameters = Some(parameters);
        }
        Ok(())
    }

    /// Sizes and clears the buffers for collision detection.
    fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, conditions: &Conditions) -> Result<Parameters> {
        self.capacity.suit(&conditions.census, conditions.settings.sleep());
        self.buffers.resize(&self.capacity, |_| true).inspect_err(|_| self.capacity.retreat())?;
        for buffer in
            [Buffer::Counters, Buffer::Grid, Buffer::Cells, Buffer::ScanSums, Buffer::Islands, Buffer::Squeezes]
        {
            encoder.clear_buffer(self.buffers.get(buffer), 0, None);
        }
        let (settings, capacity) = (&conditions.settings, &self.capacity);
        let softness = Softness::new(settings);
        Ok(Parameters {
            gravity: settings.gravity(),
            time_step: settings.time_step() as f32,
            substep: softness.substep as f32,
            compliance: softness.compliance as f32,
            recovery: softness.recovery as f32,
            restitution_threshold: settings.restitution_threshold(),
            substeps: settings.substeps(),
            slots: conditions.slots,
            buckets: capacity.buckets(),
            has_hub_passes: capacity.has_hub_passes.into(),
            ball_capacity: capacity.count(Unit::Balls),
            pair_capacity: capacity.count(Unit::Pairs),
            manifold_capacity: capacity.count(Unit::Manifolds),
            link_capacity: capacity.count(Unit::Links),
            history_capacity: capacity.count(Unit::History),
            pair_limit: capacity.most(Unit::Pairs),
            general_capacity: capacity.count(Unit::GeneralPairs),
            piece_capacity: capacity.count(Unit::PiecePairs),
            report_capacity: capacity.count(Unit::Reports),
            items: 0,
            joints: conditions.census.joints,
            may_sleep: settings.sleep().into(),
            ball_records: capacity.ball_records(),
            has_previous_poses: capacity.extras.previous_poses.into(),
            rolls: capacity.rolls(),
            rest_speed: rest_speed(settings) as f32,
            fall: softness.fall as f32,
            middle: middle(settings) as f32,
            least_overlap: least_of_note(settings),
            has_whirl_passes: (conditions.census.general > 0 || capacity.has_whirl_passes).into(),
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
        let pass_length = if timer.is_some() || self.is_yielding { 1 } else { dispatches.len() };
        for (index, (dispatches, groups)) in dispatches.chunks(pass_length).zip(groups.chunks(pass_length)).enumerate()
        {
            if self.is_yielding {
                let done = std::mem::replace(encoder, self.gpu.0.device.create_command_encoder(&Default::default()));
                let submission_index = Some(self.gpu.0.queue.submit([done.finish()]));
                self.gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
            }
            let timestamp_writes = timer.map(|timer| timer.writes(index));
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("jostle"), timestamp_writes });
            for (dispatch, group) in dispatches.iter().zip(groups) {
                let pipeline = self.gpu.pipeline(dispatch.kernel)?;
                let has_iteration = pipeline.bindings.iter().any(|binding| binding.buffer == Buffer::Iteration);
                pass.set_pipeline(&pipeline.pipeline);
                pass.set_bind_group(0, group, &[dispatch.iteration * ITERATION_STRIDE][..has_iteration.into()]);
                let threads = match dispatch.kernel.over() {
                    Over::Slots => parameters.slots.max(1),
                    Over::Chunks => parameters.buckets / 32,
                    Over::Items => parameters.items,
                    Over::Probes => parameters.items * WORKGROUP,
                    Over::Joints => parameters.joints.max(1),
                    Over::Once => 1,
                    Over::Planned(_) | Over::Squeezed if parameters.slots == 0 => 1,
                    Over::Squeezed => {
                        let offset = 16 * u64::from(dispatch.iteration / SWEEPS);
                        pass.dispatch_workgroups_indirect(self.buffers.get(Buffer::Squeezes), offset);
                        continue;
                    }
                    Over::Planned(list) => {
                        pass.dispatch_workgroups_indirect(self.buffers.get(Buffer::Plan), offset_in_plan(list));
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

fn offset_in_plan(list: Listed) -> u64 {
    (match list {
        Listed::Balls => offset_of!(Plan, balls),
        Listed::BoxPairs => offset_of!(Plan, box_pairs),
        Listed::MixedPairs => offset_of!(Plan, mixed_pairs),
        Listed::Manifolds => offset_of!(Plan, manifolds),
        Listed::Contacts => offset_of!(Plan, contacts),
        Listed::Hubs => offset_of!(Plan, hubs),
        Listed::GeneralPairs => offset_of!(Plan, general_pairs),
        Listed::PiecePairs => offset_of!(Plan, piece_pairs),
        Listed::Reports => offset_of!(Plan, reports),
        Listed::Carried => offset_of!(Plan, carried),
        Listed::Gathered => offset_of!(Plan, gathered),
    }) as u64
}

/// What a job brings back, besides its status.
fn reads(work: &Work, parameters: &Parameters) -> Vec<(Buffer, Range<u64>)> {
    let first = |buffer: Buffer, count: u32| (buffer, 0..u64::from(count) * buffer.stride());
    match work {
        Work::Step(Conditions { census, .. }, _) => {
            let reports = if census.reported + census.sensors > 0 { parameters.report_capacity } else { 0 };
            vec![first(Buffer::Reports, reports), first(Buffer::Breaks, census.breakable_joints)]
        }
        Work::Contacts { reads_lists: true, .. } => vec![
            first(Buffer::Placements, parameters.slots),
            first(Buffer::Bodies, parameters.slots),
            first(Buffer::BallPairs, parameters.ball_capacity),
            first(Buffer::BallGeometry, parameters.ball_capacity),
            first(Buffer::Pairs, parameters.pair_capacity),
            first(Buffer::GeneralPairs, parameters.general_capacity),
            first(Buffer::Manifolds, parameters.manifold_capacity),
            first(Buffer::Points, parameters.manifold_capacity),
        ],
        Work::Rays(..) => vec![first(Buffer::Reports, parameters.items)],
        Work::Overlaps(..) => vec![first(Buffer::Reports, parameters.report_capacity)],
        Work::Sums(_) => vec![first(Buffer::Sums, parameters.items)],
        Work::Read(parts) => parts.clone(),
        _ => Vec::new(),
    }
}
