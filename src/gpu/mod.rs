//! The GPU back end. `step.rs` lists a step's dispatches, and `jobs.rs` sees that each step is run whole or not at all.

mod buffer_table;
mod buffers;
mod capacity;
mod census;
mod constants;
mod context;
mod convert;
mod download;
mod encode;
mod geometry;
mod inspect;
mod jobs;
mod kernels;
mod later;
mod materials;
mod persist;
mod pipeline;
mod questions;
mod records;
mod step;
#[cfg(test)]
pub(crate) mod tests;
mod timing;
mod work;

use std::collections::BTreeMap;

pub(crate) use buffer_table::Buffer;
pub(crate) use capacity::Extras;
pub use context::{AdapterInfo, Gpu, GpuOptions};
#[cfg(test)]
pub(crate) use kernels::Kernel;
pub(crate) use later::Later;

use crate::model::{
    Blast, Edit, Edited, EditedJoint, JointEdit, News, Push, Result, Settings, Shape, StepPart, StepReport,
};
use buffer_table::Unit;
use capacity::Capacity;
use census::Census;
use encode::Encoder;
use jobs::{Jobs, Reply};
use work::{Conditions, Work};

/// `step` waits for the GPU once this many jobs are unfinished, which bounds both the memory held and a replay.
const JOBS_IN_FLIGHT: usize = 8;
/// The most edits in one dispatch.
const EDITS_IN_A_BATCH: u64 = 32_768;
const BLASTS_IN_A_BATCH: usize = 1024;

#[derive(Debug)]
pub(crate) struct GpuWorld {
    jobs: Jobs,
    census: Census,
    geometry: geometry::Pool,
    materials: materials::Table,
    /// One more than the highest slot ever used, by a body and by a joint.
    slots: u32,
    joint_slots: u32,
    joints: u32,
    /// At least the number of steps before the last edit.
    edited_at: u64,
    /// Not yet handed to the queue of jobs. They run in this order.
    edits: Vec<records::Edit>,
    joint_edits: Vec<records::JointEdit>,
    blasts: Option<(Conditions, Vec<records::Probe>)>,
    /// Whether a joint is waiting to be inserted at the poses that its bodies have now.
    is_anchoring: bool,
}

impl GpuWorld {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        Ok(Self {
            jobs: Jobs::new(Encoder::new(gpu, settings)?),
            census: Census::default(),
            geometry: Default::default(),
            materials: Default::default(),
            slots: 0,
            joint_slots: 0,
            joints: 0,
            edited_at: 0,
            edits: Vec::new(),
            joint_edits: Vec::new(),
            blasts: None,
            is_anchoring: false,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.jobs.encoder.gpu
    }

    /// Gives the lasting buffers the room that `change` asks for, or changes nothing.
    fn resize(&mut self, change: impl FnOnce(&mut Capacity) -> Result<()>) -> Result<()> {
        let encoder = &mut self.jobs.encoder;
        let mut capacity = encoder.capacity.clone();
        change(&mut capacity)?;
        if capacity != encoder.capacity {
            encoder.buffers.resize(&capacity, |buffer| buffer.is_lasting() && buffer.unit() != Unit::History)?;
            encoder.capacity = capacity;
        }
        Ok(())
    }

    /// Makes room for slots below `slots` and for these shapes, or changes nothing.
    pub fn reserve<'a>(&mut self, slots: u64, shapes: impl Iterator<Item = &'a Shape>) -> Result<()> {
        let (earlier_end, done) = (self.geometry.end, self.jobs.done());
        let new: Vec<_> = shapes.filter_map(|shape| Some((shape, self.geometry.admit(shape, done)?))).collect();
        let end = self.geometry.end;
        if let Err(error) =
            self.resize(|capacity| capacity.reserve(Unit::Slots, slots).and(capacity.reserve(Unit::Geometry, end)))
        {
            new.iter().for_each(|(shape, _)| self.geometry.count(shape, 0, 0));
            self.geometry.truncate(earlier_end);
            return Err(error);
        }
        let mut writes = Vec::<(u64, Vec<u8>)>::new();
        for (_, (start, records)) in new {
            let (offset, bytes) = (start * Buffer::Geometry.stride(), bytemuck::cast_slice(&records));
            match writes.last_mut().filter(|(first, earlier)| first + earlier.len() as u64 == offset) {
                Some((_, earlier)) => earlier.extend_from_slice(bytes),
                None => writes.push((offset, bytes.to_vec())),
            }
        }
        // No edit that is waiting reads these records, so they may go first.
        writes
            .into_iter()
            .for_each(|(offset, bytes)| drop(self.jobs.push(Work::Write(Buffer::Geometry, offset, bytes))));
        Ok(())
    }

    pub fn reserve_joints(&mut self, slots: u64) -> Result<()> {
        self.resize(|capacity| capacity.reserve(Unit::Joints, slots))
    }

    /// Counts a body in, or with -1 out, so that steps run the kernels that it needs.
    pub fn count(&mut self, edited: Edited<'_>, change: i32) {
        let material = edited.definition.solver_material();
        self.census.count(convert::body_flags(edited.definition), &material, change);
        self.materials.count(material, change);
        // Two batches of edits may still be waiting.
        self.geometry.count(&edited.definition.shape, change, self.jobs.pushed + 2);
    }

    fn edits_in_a_batch(&self) -> usize {
        let stride = Buffer::Edits.stride().max(Buffer::JointEdits.stride());
        EDITS_IN_A_BATCH.min(self.gpu().0.buffer_limit / stride) as usize
    }

    pub fn edit(&mut self, edited: Edited<'_>, edit: &Edit) {
        let moves_an_anchor = self.is_anchoring
            && (matches!(edit, Edit::Place(_)) || (matches!(edit, Edit::Insert) && edited.id.slot < self.slots));
        if moves_an_anchor || self.blasts.is_some() || self.edits.len() >= self.edits_in_a_batch() {
            self.seal_edits();
        }
        let record = self.record_of(edited, edit);
        self.edits.push(record);
    }

    fn record_of(&mut self, edited: Edited<'_>, edit: &Edit) -> records::Edit {
        self.slots = self.slots.max(edited.id.slot + 1);
        self.edited_at = self.jobs.completed_steps + self.jobs.len() as u64;
        let (shape, material) = (&edited.definition.shape, edited.definition.solver_material());
        let body = records::Body::new(edited, self.geometry.start(shape), self.materials.row(material));
        records::Edit::new(edited, body, material, edit)
    }

    /// Stops bodies, in the order of their slots, unless the step before proves not to fit.
    pub fn stop<'a>(&mut self, bodies: impl Iterator<Item = Edited<'a>>) {
        let stops: Vec<_> = bodies.map(|edited| self.record_of(edited, &Edit::Stop)).collect();
        stops.chunks(self.edits_in_a_batch()).for_each(|stops| drop(self.push(Work::Stop(stops.to_vec()))));
    }

    /// As `count`, for a joint.
    pub fn count_joint(&mut self, (slot, definition): EditedJoint<'_>, change: i32) {
        self.joint_slots = self.joint_slots.max(slot + 1);
        self.joints = self.joints.saturating_add_signed(change);
        self.census.joints = if self.joints == 0 { 0 } else { self.joint_slots };
        let breakable = &mut self.census.breakable_joints;
        *breakable = breakable.saturating_add_signed(if definition.break_force.is_some() { change } else { 0 });
    }

    pub fn edit_joint(&mut self, (slot, definition): EditedJoint<'_>, edit: &JointEdit) {
        if self.joint_edits.len() >= self.edits_in_a_batch() {
            self.seal_edits();
        }
        self.is_anchoring |= matches!(edit, JointEdit::Insert);
        self.joint_edits.push(records::JointEdit::new(slot, definition, edit));
    }

    /// With `None`, wakes every body.
    pub fn blast(&mut self, settings: &Settings, blast: Option<&Blast>) {
        let conditions = self.conditions(settings);
        let Some(blast) = blast else { return drop(self.push(Work::Blast(conditions, Vec::new()))) };
        let (_, blasts) = self.blasts.get_or_insert((conditions, Vec::new()));
        blasts.push(records::Probe::new(blast.centre, blast.filter, [blast.speed, 0.0, 0.0], blast.radius));
        if blasts.len() == BLASTS_IN_A_BATCH {
            self.seal_edits();
        }
    }

    fn seal_edits(&mut self) {
        self.edits.sort_by_cached_key(|edit| edit.slot);
        self.joint_edits.sort_by_cached_key(|edit| edit.slot);
        self.is_anchoring = false;
        let sealed = [
            (!self.edits.is_empty()).then(|| Work::Edit(std::mem::take(&mut self.edits))),
            (!self.joint_edits.is_empty()).then(|| Work::JointEdit(std::mem::take(&mut self.joint_edits))),
            self.blasts.take().map(|(conditions, blasts)| Work::Blast(conditions, blasts)),
        ];
        sealed.into_iter().flatten().for_each(|work| drop(self.jobs.push(work)));
    }

    /// Queues work after every edit so far.
    fn push(&mut self, work: Work) -> Reply {
        self.seal_edits();
        self.jobs.push(work)
    }

    fn conditions(&self, settings: &Settings) -> Conditions {
        let follows_edits = self.jobs.completed_steps <= self.edited_at;
        Conditions {
            settings: settings.clone(),
            census: self.census,
            slots: self.slots,
            follows_edits,
            part: StepPart::default(),
        }
    }

    /// Takes in what has finished, and submits nothing.
    pub fn collect(&mut self) -> Result<()> {
        self.jobs.poll()
    }

    pub fn queue_step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: StepPart) {
        let pushes = pushes.iter().map(|(&slot, push)| records::Push::new(slot, push)).collect();
        self.push(Work::Step(Conditions { part, ..self.conditions(settings) }, pushes));
    }

    /// Submits, and waits only if the GPU has fallen far behind.
    pub fn keep_pace(&mut self) -> Result<()> {
        self.jobs.wait(JOBS_IN_FLIGHT)
    }

    /// Gives the number of steps that it recorded.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<u32> {
        self.seal_edits();
        self.jobs.record_for_caller(encoder)
    }

    pub fn prepare(&mut self, settings: &Settings) -> Result<()> {
        self.push(Work::Rehearse(self.conditions(settings)));
        self.wait()
    }

    /// Takes in what has finished, and submits what can be.
    pub fn poll(&mut self) -> Result<()> {
        self.jobs.poll().and_then(|()| self.jobs.submit())
    }

    pub fn wait(&mut self) -> Result<()> {
        self.seal_edits();
        self.jobs.wait(0)
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.jobs.news)
    }

    pub fn steps(&self) -> u64 {
        self.jobs.completed_steps + self.jobs.steps_in_flight()
    }

    pub fn completed_steps(&self) -> u64 {
        self.jobs.completed_steps
    }

    pub fn report(&self) -> &StepReport {
        &self.jobs.report
    }

    pub fn set_profiling(&mut self, is_on: bool) -> Result<()> {
        self.jobs.encoder.timer = if is_on { timing::Timer::new(self.gpu())? } else { None };
        Ok(())
    }

    #[cfg(feature = "viewer")]
    pub fn set_yielding(&mut self, is_on: bool) {
        self.jobs.encoder.is_yielding = is_on;
    }

    pub fn extras(&self) -> Extras {
        self.jobs.encoder.capacity.extras
    }

    pub fn set_extras(&mut self, extras: Extras) -> Result<()> {
        self.resize(|capacity| {
            capacity.extras = extras;
            Ok(())
        })
    }

    pub fn bytes(&self) -> u64 {
        self.jobs.encoder.buffers.bytes()
    }

    pub fn buffer(&self, buffer: Buffer) -> &wgpu::Buffer {
        self.jobs.encoder.buffers.get(buffer)
    }

    /// The number of times that a buffer of poses has been replaced.
    pub fn pose_epoch(&self) -> u64 {
        self.jobs.encoder.buffers.pose_epoch
    }
}
