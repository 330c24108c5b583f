//! Records one piece of work into a command encoder.

use super::reads;
use super::work::{Conditions, Copies, Spawn, Work};
use crate::gpu::broadphase::BUILD_GRID;
use crate::gpu::broadphase::grid::Layout;
use crate::gpu::device::context::Gpu;
use crate::gpu::device::owned::Owned;
use crate::gpu::edits::changes::Changes;
use crate::gpu::emitters::SPAWN;
use crate::gpu::layout::buffers::{Buffer, IMPACT_ROUND_BYTES, Unit};
use crate::gpu::layout::constants::{
    FEW_QUERIES, MANY_QUERIES, MOST_ITERATIONS, QUERIES_IN_A_ROUND, SLOTS_IN_A_SUM, WELDMENT_PASSES,
};
use crate::gpu::layout::records::{Edit, Parameters, Query, Round};
use crate::gpu::memory::buffers::{Buffers, offset_table};
use crate::gpu::memory::capacity::{Capacity, heads_for};
use crate::gpu::pipeline::kernels::Kernel;
use crate::gpu::pipeline::list::{Dispatch, List};
use crate::gpu::readback::download::{Download, Ring};
use crate::gpu::readback::timing::Timing;
use crate::gpu::solver::kinds::ALL_PASSES;
use crate::gpu::step;
use crate::model::softness::{Softness, blow_scale, bond_scale, middle, rest_speed, swing};
use crate::model::{Periods, Result, Settings};

/// What a job left in an encoder.
#[derive(Debug)]
pub struct Recording {
    /// The plan, the counters, the count of confirmed jobs, and then whatever the job reads.
    pub download: Download,
    pub dispatches: u32,
    pub timing: Option<Timing>,
    /// The copies of outgrown buffers that came before it.
    pub moves: Vec<[Owned; 2]>,
    /// The buffers that it uses.
    pub used: Vec<Owned>,
    /// By `reads::LISTS`: the buffer of a list that may be longer than what is read of it.
    pub lists: [Option<Owned>; 2],
}

impl Recording {
    /// Leaves all that it uses to be freed by wgpu, or by the browser.
    pub fn give_away(mut self) {
        self.used.iter().chain(self.download.stagings()).for_each(|buffer| _ = buffer.give_away());
        self.timing.iter_mut().for_each(Timing::give_away);
    }
}

#[derive(Debug)]
pub struct Encoder {
    pub gpu: Gpu,
    pub buffers: Buffers,
    pub capacity: Capacity,
    pub is_profiling: bool,
    /// Whether each dispatch of a step is submitted and awaited alone, so that other work on the queue can run in between.
    pub is_yielding: bool,
    /// Whether it records into an encoder of the caller's, which it can neither split nor submit.
    pub is_lent: bool,
    /// The buffers that the present job uses.
    sources: Vec<Owned>,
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
            is_lent: false,
            sources: Vec::new(),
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
        self.sources = self.buffers.all().to_vec();
        let (parameters, mut list) = self.plan(encoder, work)?;
        let needs_parameters = !list.dispatches.is_empty();
        list.run(&[Kernel::Confirm]);
        let dispatches = list.dispatches;
        self.sources.extend_from_slice(self.buffers.all());
        let groups: Vec<_> = dispatches
            .iter()
            .map(|dispatch| self.buffers.group(dispatch.variant, dispatch.iteration))
            .collect::<Result<_>>()?;
        let is_timed = self.is_profiling && matches!(work, Work::Step(..));
        let mut timing = if is_timed { Timing::new(&self.gpu)? } else { None };

        let bounds = reads::bounds(work, &parameters);
        let guesses = reads::guesses(bounds, self.list_lengths);
        let status = [Buffer::Plan, Buffer::Counters, Buffer::Confirmed].map(|buffer| (buffer, 0..buffer.stride()));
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
            Work::Keep(copies) => copies.iter().for_each(|(buffer, copy)| {
                encoder.copy_buffer_to_buffer(self.buffers.get(*buffer), 0, copy, 0, copy.size());
            }),
            Work::PutBack(copies) => self.put_back(encoder, copies),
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
        if needs_parameters {
            self.set_parameters(encoder, parameters)?;
        }
        self.dispatch(
            encoder,
            &dispatches,
            &groups,
            &parameters,
            timing.as_mut(),
            self.is_yielding && matches!(work, Work::Step(..)),
        )?;
        let used = self.sources.drain(..).chain(moves.iter().flatten().cloned()).collect();
        Ok(Recording {
            download: download.record(encoder),
            dispatches: dispatches.len() as u32,
            timing,
            moves,
            used,
            lists,
        })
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
                let fields = self.upload(Buffer::Fields, &conditions.fields)?;
                let parameters = Parameters { items, sinks, fields, ..self.prepare_step(encoder, conditions)? };
                (parameters, step::step(conditions, parameters.scheduled_substeps, !pushes.is_empty(), &self.capacity))
            }
            Work::Spawn(conditions, Spawn { quotas, bodies, regions, rivals }) => {
                self.upload(Buffer::Rivals, rivals)?;
                self.capacity.expect(Unit::Reports, regions.len() as u32);
                self.upload_edits(bodies)?;
                let (items, quotas, mut list) = (regions.len() as u32, *quotas, List::of(&BUILD_GRID));
                self.upload_queries(regions, &[Kernel::Overlaps], &mut list)?;
                list.run(&SPAWN);
                let parameters = self.prepare(encoder, conditions)?;
                (Parameters { items, quotas, time_step: 0.0, may_sleep: 0, ..parameters }, list)
            }
            Work::Rehearse(conditions) => {
                (self.prepare_rehearsal(encoder, conditions)?, step::step(conditions, 1, false, &self.capacity))
            }
            &Work::RehearseKernel(ref conditions, variant) => {
                let dispatches = vec![Dispatch { variant, iteration: 0, items: 0 }];
                (self.prepare_rehearsal(encoder, conditions)?, List { dispatches, ..List::default() })
            }
            Work::Contacts { conditions, looks_ahead, .. } => {
                let parameters = self.prepare(encoder, conditions)?;
                encoder.clear_buffer(self.buffers.get(Buffer::Adjacencies), 0, None);
                let time_step = if *looks_ahead { parameters.time_step } else { 0.0 };
                (Parameters { time_step, may_sleep: 0, ..parameters }, step::contacts_alone(conditions, &self.capacity))
            }
            Work::Rays(conditions, queries)
            | Work::Casts(conditions, queries)
            | Work::Overlaps(conditions, queries) => {
                self.capacity.expect(Unit::Reports, queries.len() as u32);
                let items = queries.len() as u32;
                let is_listed = items <= FEW_QUERIES && !self.capacity.had_long_shortlist;
                let (has_shortlist, parameters) = (is_listed.into(), self.prepare(encoder, conditions)?);
                let parameters = Parameters { items, has_shortlist, time_step: 0.0, may_sleep: 0, ..parameters };
                encoder.clear_buffer(self.buffers.get(Buffer::Extents), 0, None);
                let mut list = List::of(if is_listed { &[Kernel::Shortlist] } else { &BUILD_GRID });
                let kernels: &[_] = match (work, items >= MANY_QUERIES) {
                    (Work::Rays(..), false) => &[Kernel::Rays],
                    (Work::Rays(..), true) => &[Kernel::LoneRays, Kernel::Rays],
                    (Work::Casts(..), false) => &[Kernel::Casts],
                    (Work::Casts(..), true) => &[Kernel::LoneCasts, Kernel::Casts],
                    _ => &[Kernel::Overlaps],
                };
                let are_regions = matches!(work, Work::Overlaps(..));
                list.run_if(!are_regions && !is_listed, &[Kernel::Extents]);
                self.upload_queries(queries, kernels, &mut list)?;
                list.run_if(are_regions || is_listed, &[Kernel::Plan]);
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
            Work::Write(..) | Work::Keep(_) | Work::PutBack(_) | Work::Read(_) | Work::ReadAll(_) => {
                (plain, List::default())
            }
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
        self.upload(Buffer::Fields, &changes.fields)?;
        self.upload(Buffer::BatchRound, &offset_table(changes.rounds.iter().map(|round| round.1)))?;
        let mut list = List::default();
        list.run_rounds(changes.rounds.iter().copied());
        Ok(list)
    }

    /// Adds a dispatch of each kernel for each round of them.
    fn upload_queries(&mut self, queries: &[Query], kernels: &[Kernel], list: &mut List) -> Result<()> {
        let count = self.upload(Buffer::Queries, queries)?;
        let round = |start: u32| Round { start, end: count.min(start + QUERIES_IN_A_ROUND), padding: [0; 2] };
        let rounds = (0..count).step_by(QUERIES_IN_A_ROUND as usize).map(round);
        self.upload(Buffer::BatchRound, &offset_table(rounds.clone()))?;
        kernels.iter().for_each(|&kernel| list.run_rounds(rounds.clone().map(|round| (kernel, round))));
        Ok(())
    }

    /// A buffer may have grown since its copy was made.
    fn put_back(&self, encoder: &mut wgpu::CommandEncoder, copies: &Copies) {
        for (buffer, copy) in copies.iter() {
            encoder.copy_buffer_to_buffer(copy, 0, self.buffers.get(*buffer), 0, copy.size());
            encoder.clear_buffer(self.buffers.get(*buffer), copy.size(), None);
        }
        encoder.clear_buffer(self.buffers.get(Buffer::Carried), 0, Some(4));
        self.keep_poses(encoder);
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
    fn write(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let source = self.gpu.buffer(buffer.name(), bytes.len() as u64, usage)?;
        self.gpu.guarded(|| self.gpu.0.queue.write_buffer(&source, 0, bytes))?;
        encoder.copy_buffer_to_buffer(&source, 0, self.buffers.get(buffer), offset, source.size());
        self.sources.push(source);
        Ok(())
    }

    fn set_parameters(&mut self, encoder: &mut wgpu::CommandEncoder, parameters: Parameters) -> Result<()> {
        if self.parameters != Some(parameters) {
            self.write(encoder, Buffer::Parameters, 0, bytemuck::bytes_of(&parameters))?;
            self.parameters = Some(parameters);
        }
        Ok(())
    }

    fn prepare_rehearsal(&mut self, encoder: &mut wgpu::CommandEncoder, conditions: &Conditions) -> Result<Parameters> {
        Ok(Parameters { slots: 0, heads: 0, joints: 0, controlled_joints: 0, ..self.prepare(encoder, conditions)? })
    }

    /// As `prepare`, with what a collision step needs besides.
    fn prepare_step(&mut self, encoder: &mut wgpu::CommandEncoder, conditions: &Conditions) -> Result<Parameters> {
        let (settings, part) = (&conditions.settings, conditions.part);
        self.capacity.effort.expect(part);
        let (parameters, provision) = (self.prepare(encoder, conditions)?, self.capacity.effort);
        let cleared = [
            (Buffer::Adjacencies, true),
            (Buffer::ExtraSubsteps, true),
            (Buffer::ExtraCounts, provision.has_passes()),
            (Buffer::EffortIslands, provision.has_passes() && part.index == 0),
        ];
        for (buffer, _) in cleared.into_iter().filter(|&(_, is_used)| is_used) {
            encoder.clear_buffer(self.buffers.get(buffer), 0, None);
        }
        if part.index == 0 && part.count > 1 {
            let probes = (0..part.count).map(|start| Round { start, end: start + 1, padding: [0; 2] });
            self.upload(Buffer::BatchRound, &offset_table(probes))?;
        }
        Ok(Parameters {
            effort_passes: provision.passes(),
            contact_passes: self.capacity.contact_kinds.passes(),
            scheduled_substeps: provision.substeps(settings, part),
            collision_step: part.index,
            collision_steps: part.count,
            least_level: part.fewest().ilog2(),
            substep_cap: settings.substep_cap(),
            firmest: Softness::new(settings).firmest as f32,
            blow_scale: blow_scale(settings) as f32,
            bond_scale: bond_scale(settings) as f32,
            strongest_bond: settings.pairs().iter().map(|pair| pair.pull_off() as f32).fold(0.0, f32::max),
            level_cap: settings.collision_step_cap().ilog2(),
            ..parameters
        })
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
        if self.capacity.joint_passes & WELDMENT_PASSES != 0 {
            encoder.clear_buffer(self.buffers.get(Buffer::Weldments), 0, None);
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
        let Layout { cell_strides, tile_jumps, tile_shifts } = Layout::new(capacity.buckets());
        Ok(Parameters {
            gravity: settings.gravity(),
            time_step: settings.time_step() as f32,
            gravity_strength: settings.gravity_strength() as f32,
            softness: swing().powi(-2) as f32,
            overlap_limit: settings.allowed_overlap(),
            restitution_threshold: settings.restitution_threshold.unwrap_or(-1.0),
            substeps: settings.substeps(),
            substep_cap: settings.substeps(),
            collision_steps: 1,
            contact_passes: ALL_PASSES,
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
            middle: middle(settings) as f32,
            has_whirl_passes: (conditions.features.general > 0 || capacity.has_whirl_passes).into(),
            cell_strides,
            heads: heads_for(conditions.slots),
            tile_jumps,
            tile_shifts,
            has_hub_parts: capacity.has_hub_parts.into(),
            link_capacity: capacity.link_capacity(),
            joint_passes: capacity.joint_passes,
            coupling_capacity: capacity.count(Unit::Couplings),
            member_capacity: capacity.count(Unit::Members),
            weldment_capacity: capacity.count(Unit::Weldments),
            controlled_joints: if capacity.extras.controls { conditions.features.joints } else { 0 },
            exclusions: if conditions.features.members > 0 { capacity.count(Unit::Joints) } else { 0 },
            bridge_reach: settings.bridge_reach() as f32,
            bonds: runs.bonds,
            surfaces: runs.surfaces,
            link_wrenches: runs.links,
            extra_manifolds: runs.extra,
            pair_laws: conditions.laws.len() as u32,
            ..Parameters::of_space(&settings.periods())
        })
    }
}
