//! Records one piece of work into a command encoder.

use super::reads;
use super::work::{Conditions, Spawn, Work};
use crate::gpu::broadphase::BUILD_GRID;
use crate::gpu::broadphase::grid::Layout;
use crate::gpu::device::context::Gpu;
use crate::gpu::edits::changes::Changes;
use crate::gpu::emitters::SPAWN;
use crate::gpu::layout::buffers::{Buffer, IMPACT_ROUND_BYTES, OFFSET_STRIDE, Unit};
use crate::gpu::layout::constants::{MOST_ITERATIONS, ROW_WORKGROUPS, SLOTS_IN_A_SUM, WORKGROUP};
use crate::gpu::layout::records::{Edit, Parameters};
use crate::gpu::memory::buffers::{Buffers, offset_table};
use crate::gpu::memory::capacity::{Capacity, heads_for};
use crate::gpu::pipeline::kernels::Kernel;
use crate::gpu::pipeline::list::{Dispatch, List};
use crate::gpu::pipeline::sizes::{Size, size_of_dispatch};
use crate::gpu::readback::download::{Download, Ring};
use crate::gpu::readback::timing::Timing;
use crate::gpu::step;
use crate::model::effort::least_of_note;
use crate::model::softness::{Softness, middle, rest_speed};
use crate::model::{Periods, Result, Settings};
use crate::platform::waiting::IN_BROWSER;

/// What a job left in an encoder.
#[derive(Debug)]
pub struct Recording {
    /// The plan, the counters, and then whatever the job reads.
    pub download: Download,
    pub dispatches: u32,
    pub timing: Option<Timing>,
    /// The copies of outgrown buffers that came before it.
    pub moves: Vec<[wgpu::Buffer; 2]>,
    /// By `reads::LISTS`: the buffer of a list that may be longer than what is read of it.
    pub lists: [Option<wgpu::Buffer>; 2],
}

#[derive(Debug)]
pub struct Encoder {
    pub gpu: Gpu,
    pub buffers: Buffers,
    pub capacity: Capacity,
    pub is_profiling: bool,
    /// Whether each dispatch is submitted and awaited alone, so that other work on the queue can run in between.
    pub is_yielding: bool,
    /// A browser cannot wait there, so it keeps the pieces, and all that follows them, to be submitted in turn.
    pub held: Vec<wgpu::CommandBuffer>,
    /// What the parameter buffer holds, once all that is recorded has run.
    pub parameters: Option<Parameters>,
    pub ring: Ring,
    /// Those of the last complete step's lists for the host.
    pub list_lengths: [u32; 2],
}

impl Encoder {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        let capacity = Capacity::new(gpu.0.buffer_limit, settings.contact_capacity());
        Ok(Self {
            gpu: gpu.clone(),
            buffers: Buffers::new(gpu)?,
            capacity,
            is_profiling: false,
            is_yielding: false,
            held: Vec::new(),
            parameters: None,
            ring: Ring::default(),
            list_lengths: [0; 2],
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
        let groups: Vec<_> = dispatches
            .iter()
            .map(|dispatch| self.buffers.group(dispatch.variant, dispatch.iteration))
            .collect::<Result<_>>()?;
        let is_timed = self.is_profiling && matches!(work, Work::Step(..));
        let mut timing = if is_timed { Timing::new(&self.gpu, &dispatches)? } else { None };

        let bounds = reads::bounds(work, &parameters);
        let guesses = reads::guesses(bounds, self.list_lengths);
        let status = [Buffer::Plan, Buffer::Counters].map(|buffer| (buffer, 0..buffer.stride()));
        let reads = status.into_iter().chain(reads::reads(work, &parameters, guesses, &self.buffers));
        let sources = reads.map(|(buffer, range)| (self.buffers.get(buffer).clone(), range)).collect();
        let download = Download::new(&self.gpu, &mut self.ring, sources)?;
        [Buffer::Edits, Buffer::JointEdits].into_iter().try_for_each(|buffer| self.buffers.release(buffer))?;
        let mut lists = [None, None];
        for list in (0..lists.len()).filter(|&list| guesses[list] < bounds[list]) {
            lists[list] = Some(self.buffers.set_aside(reads::LISTS[list])?);
        }

        let moves = self.buffers.record_moves(encoder);
        match work {
            Work::Changes(Changes { geometry, .. }, _) => {
                geometry.iter().try_for_each(|(offset, bytes)| self.write(encoder, Buffer::Geometry, *offset, bytes))?
            }
            Work::Write(buffer, offset, bytes) => self.write(encoder, *buffer, *offset, bytes)?,
            Work::Step(Conditions { part, .. }, _) if part.index == 0 && self.capacity.extras.previous_poses => {
                self.keep_poses(encoder)
            }
            _ => {}
        }
        if let Work::Step(Conditions { laws, .. }, _) = work
            && !laws.is_empty()
        {
            // With each step, as one that is run again must find its own.
            self.write(encoder, Buffer::PairLaws, 0, bytemuck::cast_slice(laws))?;
        }
        if !dispatches.is_empty() {
            self.set_parameters(encoder, parameters)?;
            self.dispatch(encoder, &dispatches, &groups, &parameters, timing.as_mut())?;
        }
        Ok(Recording { download: download.record(encoder), dispatches: dispatches.len() as u32, timing, moves, lists })
    }

    /// Sizes, fills and clears the buffers that a job uses, and says what it runs.
    fn plan(&mut self, encoder: &mut wgpu::CommandEncoder, work: &Work) -> Result<(Parameters, List)> {
        let has_previous_poses = self.capacity.extras.previous_poses.into();
        let in_space = |periods: &Periods| Parameters { has_previous_poses, ..Parameters::of_space(periods) };
        let plain = in_space(&Periods::default());
        Ok(match work {
            &Work::Changes(ref changes, [slots, joints]) => {
                let mut list = self.upload_changes(changes)?;
                list.publish_if(self.capacity.extras.controls, joints > 0);
                (Parameters { slots, joints, ..in_space(&changes.periods) }, list)
            }
            Work::Joints(conditions, _) => (
                Parameters { joints: conditions.features.joints, ..in_space(&conditions.settings.periods()) },
                List::of(&[Kernel::JointRead]),
            ),
            Work::Stop(changes) => (plain, self.upload_changes(changes)?),
            Work::Step(conditions, pushes) => {
                let (items, sinks) =
                    (self.upload(Buffer::Pushes, pushes)?, self.upload(Buffer::Sinks, &conditions.sinks)?);
                let parameters = Parameters { items, sinks, ..self.prepare(encoder, conditions)? };
                (parameters, step::step(conditions, parameters.substeps, !pushes.is_empty(), &self.capacity))
            }
            Work::Spawn(conditions, Spawn { emitter, quota, bodies, regions, rivals }) => {
                self.upload(Buffer::Rivals, rivals)?;
                self.capacity.expect(Unit::Reports, regions.len() as u32);
                self.upload_edits(bodies)?;
                let (items, emitter, quota) = (self.upload(Buffer::Queries, regions)?, *emitter, *quota);
                let parameters = self.prepare(encoder, conditions)?;
                (
                    Parameters { items, emitter, quota, time_step: 0.0, may_sleep: 0, ..parameters },
                    List::of(&[BUILD_GRID.as_slice(), &SPAWN].concat()),
                )
            }
            Work::Rehearse(conditions) => (
                Parameters {
                    slots: 0,
                    heads: 0,
                    joints: 0,
                    controlled_joints: 0,
                    ..self.prepare(encoder, conditions)?
                },
                step::step(conditions, 1, false, &self.capacity),
            ),
            Work::Contacts { conditions, looks_ahead, .. } => {
                let parameters = self.prepare(encoder, conditions)?;
                let time_step = if *looks_ahead { parameters.time_step } else { 0.0 };
                (Parameters { time_step, may_sleep: 0, ..parameters }, step::contacts_alone(conditions, &self.capacity))
            }
            Work::Rays(conditions, queries)
            | Work::Casts(conditions, queries)
            | Work::Overlaps(conditions, queries) => {
                self.capacity.expect(Unit::Reports, queries.len() as u32);
                let items = self.upload(Buffer::Queries, queries)?;
                let parameters =
                    Parameters { items, time_step: 0.0, may_sleep: 0, ..self.prepare(encoder, conditions)? };
                encoder.clear_buffer(self.buffers.get(Buffer::Extents), 0, None);
                let mut list = List::of(&BUILD_GRID);
                list.run(match work {
                    Work::Rays(..) => &[Kernel::Extents, Kernel::Rays],
                    Work::Casts(..) => &[Kernel::Extents, Kernel::Casts],
                    _ => &[Kernel::Overlaps, Kernel::Plan],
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
            Work::Write(..) | Work::Read(_) | Work::ReadAll(_) => (plain, List::default()),
        })
    }

    fn upload_edits(&mut self, edits: &[Edit]) -> Result<u32> {
        let rows = edits.iter().map(|edit| edit.body.material + 1).max().unwrap_or(0);
        self.capacity.reserve(Unit::Materials, rows.into())?;
        self.buffers.resize(&self.capacity, |buffer| buffer == Buffer::Materials)?;
        self.upload(Buffer::Edits, edits)
    }

    fn upload_changes(&mut self, changes: &Changes) -> Result<List> {
        self.upload_edits(&changes.edits)?;
        self.upload(Buffer::JointEdits, &changes.joint_edits)?;
        self.upload(Buffer::Queries, &changes.blasts)?;
        self.upload(Buffer::EditRound, &offset_table(changes.rounds.iter().map(|round| round.1)))?;
        Ok(List::of_rounds(&changes.rounds))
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
        self.capacity.suit(&conditions.features, conditions.settings.sleep());
        self.buffers.resize(&self.capacity, |_| true).inspect_err(|_| self.capacity.retreat())?;
        for buffer in
            [Buffer::Counters, Buffer::Grid, Buffer::Cells, Buffer::ScanSums, Buffer::Islands, Buffer::Squeezes]
        {
            encoder.clear_buffer(self.buffers.get(buffer), 0, None);
        }
        if conditions.features.has_impacts() {
            encoder.clear_buffer(
                self.buffers.get(Buffer::Impacts),
                0,
                Some((MOST_ITERATIONS * IMPACT_ROUND_BYTES).into()),
            );
            encoder.clear_buffer(self.buffers.get(Buffer::NextMarks), 0, None);
        }
        let runs = self.capacity.wrench_runs();
        let (settings, capacity) = (&conditions.settings, &self.capacity);
        let softness = Softness::new(settings);
        let Layout { cell_strides, tile_jumps, tile_shifts } = Layout::new(capacity.buckets());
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
            edge_capacity: capacity.count(Unit::Edges),
            history_capacity: capacity.count(Unit::History),
            pair_limit: capacity.most(Unit::Pairs),
            general_capacity: capacity.count(Unit::GeneralPairs),
            piece_capacity: capacity.count(Unit::PiecePairs),
            report_capacity: capacity.count(Unit::Reports),
            joints: conditions.features.joints,
            may_sleep: settings.sleep().into(),
            has_rolling: conditions.features.has_rolling().into(),
            has_previous_poses: capacity.extras.previous_poses.into(),
            rolls: runs.rolls,
            rest_speed: rest_speed(settings) as f32,
            fall: softness.fall as f32,
            middle: middle(settings) as f32,
            least_overlap: least_of_note(settings),
            has_whirl_passes: (conditions.features.general > 0 || capacity.has_whirl_passes).into(),
            cell_strides,
            heads: heads_for(conditions.slots),
            tile_jumps,
            tile_shifts,
            has_hub_parts: capacity.has_hub_parts.into(),
            link_capacity: capacity.link_capacity(),
            has_articulation_passes: capacity.joint_passes[0].into(),
            has_iterative_passes: capacity.joint_passes[1].into(),
            controlled_joints: if capacity.extras.controls { conditions.features.joints } else { 0 },
            bridge_reach: settings.bridge_reach() as f32,
            bonds: runs.bonds,
            surfaces: runs.surfaces,
            link_wrenches: runs.links,
            pair_laws: conditions.laws.len() as u32,
            ..Parameters::of_space(&settings.periods())
        })
    }

    fn dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        dispatches: &[Dispatch],
        groups: &[wgpu::BindGroup],
        parameters: &Parameters,
        timing: Option<&mut Timing>,
    ) -> Result<()> {
        // Timestamps are written at the ends of a pass, so each timed dispatch has its own.
        let pass_length = if timing.is_some() || self.is_yielding { 1 } else { dispatches.len() };
        for (dispatches, groups) in dispatches.chunks(pass_length).zip(groups.chunks(pass_length)) {
            if self.is_yielding {
                let done = std::mem::replace(encoder, self.gpu.0.device.create_command_encoder(&Default::default()));
                if IN_BROWSER {
                    self.held.push(done.finish());
                } else {
                    let submission_index = Some(self.gpu.0.queue.submit([done.finish()]));
                    self.gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
                }
            }
            let profiler = timing.as_ref().map(|timing| &timing.profiler);
            let query =
                profiler.map(|profiler| profiler.begin_pass_query(dispatches[0].variant.source().name, encoder));
            let timestamp_writes = query.as_ref().and_then(|query| query.compute_pass_timestamp_writes());
            let mut pass =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("jostle"), timestamp_writes });
            for (dispatch, group) in dispatches.iter().zip(groups) {
                let pipeline = self.gpu.pipeline(dispatch.variant)?;
                let has_offset = pipeline.bindings.iter().any(|binding| binding.buffer == Buffer::EditRound);
                pass.set_pipeline(&pipeline.pipeline);
                pass.set_bind_group(0, group, &[dispatch.iteration * OFFSET_STRIDE][..has_offset.into()]);
                match size_of_dispatch(dispatch, parameters) {
                    Size::Indirect(buffer, offset) => {
                        pass.dispatch_workgroups_indirect(self.buffers.get(buffer), offset)
                    }
                    Size::Threads(threads) => {
                        let workgroups = threads.div_ceil(WORKGROUP);
                        pass.dispatch_workgroups(
                            workgroups.min(ROW_WORKGROUPS),
                            workgroups.div_ceil(ROW_WORKGROUPS),
                            1,
                        );
                    }
                }
            }
            drop(pass);
            profiler.zip(query).into_iter().for_each(|(profiler, query)| profiler.end_query(encoder, query));
        }
        if let Some(timing) = timing {
            timing.profiler.resolve_queries(encoder);
        }
        Ok(())
    }
}
