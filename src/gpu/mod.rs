//! The GPU back end. `step.rs` lists a step's dispatches, and `jobs` sees that each step is run whole or not at all.

mod articulations;
mod broadphase;
mod ccd;
mod checkpoint;
mod device;
mod edits;
mod effort;
mod emitters;
mod fields;
mod integrate;
mod jobs;
mod joints;
mod layout;
mod memory;
mod narrowphase;
mod pipeline;
mod queries;
mod readback;
mod reports;
mod sleep;
mod solver;
mod step;
#[cfg(test)]
pub(crate) mod tests;
mod weldments;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use checkpoint::GpuCheckpoint;
pub use device::adapters::AdapterInfo;
pub(crate) use device::adapters::lack_in;
#[cfg(test)]
pub(crate) use device::compile::USED;
#[cfg(all(feature = "viewer", not(target_arch = "wasm32")))]
pub(crate) use device::compile::compiler_thread;
pub use device::context::{Gpu, GpuOptions};
#[cfg(feature = "viewer")]
pub(crate) use device::owned::Owned;
#[cfg(feature = "viewer")]
pub(crate) use jobs::HELD_IN_A_TURN;
pub use jobs::pending::Pending;
pub(crate) use layout::buffers::Buffer;
pub use layout::constants::LARGE_HUB_DEGREE;
pub(crate) use memory::capacity::Extras;
#[cfg(test)]
pub(crate) use pipeline::kernels::Kernel;
pub(crate) use pipeline::kernels::Variant;

use crate::gpu::edits::changes::Changes;
use crate::gpu::jobs::encode::Encoder;
use crate::gpu::jobs::work::{Conditions, Work};
use crate::gpu::jobs::{Jobs, Queue, Reply};
use crate::gpu::layout::buffers::Unit;
use crate::gpu::layout::records;
use crate::gpu::memory::buffers::Bound;
use crate::gpu::memory::capacity::Capacity;
use crate::gpu::memory::features::FeaturesInUse;
use crate::gpu::memory::{geometry, materials};
use crate::model::{
    Blast, CollisionStep, Edit, Edited, EditedJoint, JointEdit, Outcome, Periods, Push, Result, Settings, Shape,
    StepReport,
};
use crate::platform::waiting::IN_BROWSER;

/// `step` waits for the GPU once this many jobs are unfinished, which bounds both the memory held and a replay.
const JOBS_IN_FLIGHT: usize = 8;

fn has_room(jobs: &Jobs) -> bool {
    jobs.len() <= JOBS_IN_FLIGHT
}

#[derive(Debug)]
pub(crate) struct GpuWorld {
    gpu: Gpu,
    jobs: Queue,
    /// Those that users bind, which change only when the world is given more room.
    pub poses: Bound<2>,
    pub controls: Bound<4>,
    features: FeaturesInUse,
    geometry: geometry::Pool,
    materials: materials::Table,
    /// From the settings.
    laws: Arc<Vec<records::PairLaw>>,
    periods: Periods,
    /// By slot: the nodes of its sums in their buffer.
    wall_maps: BTreeMap<u32, Range<u32>>,
    /// One more than the highest slot ever used, by a body and by a joint.
    slots: u32,
    joint_slots: u32,
    joints: u32,
    /// At least the number of steps before the last edit.
    edited_at: u64,
    /// Not yet handed to the queue of jobs.
    changes: Changes,
    /// These two are as in `Conditions`.
    fields: Vec<records::Field>,
    sinks: Vec<u32>,
}

impl GpuWorld {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        let mut materials = materials::Table::default();
        let encoder = Encoder::new(gpu, settings)?;
        Ok(Self {
            gpu: gpu.clone(),
            poses: Bound::new([Buffer::Poses, Buffer::PreviousPoses], &encoder.buffers),
            controls: Bound::new(
                [Buffer::Velocities, Buffer::JointReadings, Buffer::Forces, Buffer::JointTargets],
                &encoder.buffers,
            ),
            laws: Arc::new(materials.laws(settings.pairs())),
            periods: settings.periods(),
            wall_maps: BTreeMap::new(),
            jobs: Queue::new(Jobs::new(encoder)),
            features: FeaturesInUse::default(),
            geometry: Default::default(),
            materials,
            slots: 0,
            joint_slots: 0,
            joints: 0,
            edited_at: 0,
            changes: Changes::default(),
            fields: Vec::new(),
            sinks: Vec::new(),
        })
    }

    /// Takes up what the settings say of materials and of space.
    pub fn configure(&mut self, settings: &Settings) {
        self.laws = Arc::new(self.materials.laws(settings.pairs()));
        if self.periods != settings.periods() {
            self.seal_edits();
            self.periods = settings.periods();
            self.changes.wrap();
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Gives the lasting buffers the room that `change` asks for, or changes nothing.
    fn resize(&mut self, change: impl FnOnce(&mut Capacity) -> Result<()>) -> Result<()> {
        let encoder = &mut self.jobs.lock().encoder;
        let mut capacity = encoder.capacity.clone();
        change(&mut capacity)?;
        if capacity != encoder.capacity {
            let outcome =
                encoder.buffers.resize(&capacity, |buffer| buffer.is_lasting() && buffer.unit() != Unit::History);
            self.poses.follow(&encoder.buffers);
            self.controls.follow(&encoder.buffers);
            outcome?;
            encoder.capacity = capacity;
        }
        Ok(())
    }

    /// Makes room for slots below `slots` and for these shapes, or changes nothing.
    pub fn reserve<'a>(&mut self, slots: u64, shapes: impl Iterator<Item = &'a Shape>) -> Result<()> {
        let (earlier_end, done) = (self.geometry.end, self.jobs.lock().done());
        let new: Vec<_> = shapes.filter_map(|shape| Some((shape, self.geometry.admit(shape, done)?))).collect();
        let end = self.geometry.end;
        if let Err(error) =
            self.resize(|capacity| capacity.reserve(Unit::Slots, slots).and(capacity.reserve(Unit::Geometry, end)))
        {
            new.iter().for_each(|(shape, _)| self.geometry.count(shape, 0, 0));
            self.geometry.truncate(earlier_end);
            return Err(error);
        }
        for (_, (start, records)) in new {
            self.changes.write_geometry(start * Buffer::Geometry.stride(), bytemuck::cast_slice(&records));
        }
        Ok(())
    }

    pub fn reserve_joints(&mut self, slots: u64) -> Result<()> {
        self.resize(|capacity| capacity.reserve(Unit::Joints, slots))
    }

    /// Counts a body in, or with -1 out, so that steps run the kernels that it needs.
    pub fn count(&mut self, edited: Edited<'_>, change: i32) {
        let material = self.materials.material_of(edited.definition);
        self.features.count(edited.definition, &material, change);
        self.materials.count(material, change);
        // Two batches of edits may still be waiting.
        self.geometry.count(&edited.definition.shape, change, self.jobs.lock().pushed + 2);
    }

    /// The batch, with room for one more change.
    fn changes(&mut self) -> &mut Changes {
        if self.changes.is_full(self.gpu().0.buffer_limit) {
            self.seal_edits();
        }
        &mut self.changes
    }

    pub fn edit(&mut self, edited: Edited<'_>, edit: &Edit) {
        let record = self.record_of(edited, edit);
        self.changes().edit(record, matches!(edit, Edit::Place(_) | Edit::Reshape(_) | Edit::Insert));
    }

    fn note_edit(&mut self) {
        let jobs = self.jobs.lock();
        self.edited_at = jobs.completed_steps + jobs.len() as u64;
    }

    fn record_of(&mut self, edited: Edited<'_>, edit: &Edit) -> records::Edit {
        self.slots = self.slots.max(edited.id.slot + 1);
        self.note_edit();
        let (shape, material) = (&edited.definition.shape, self.materials.material_of(edited.definition));
        let mut body = records::Body::new(edited, self.geometry.start(shape), self.materials.row(material));
        body.wall_map = self.wall_maps.get(&edited.id.slot).map_or(0, |nodes| nodes.start + 1);
        records::Edit::new(edited, body, material, edit)
    }

    /// Stops bodies, in the order of their slots, unless the step before proves not to fit.
    pub fn stop<'a>(&mut self, bodies: impl Iterator<Item = Edited<'a>>) {
        let mut bodies = bodies.peekable();
        while bodies.peek().is_some() {
            let (mut stops, limit) = (Changes::default(), self.gpu().0.buffer_limit);
            while let Some(edited) = bodies.next_if(|_| !stops.is_full(limit)) {
                stops.edit(self.record_of(edited, &Edit::Stop), false);
            }
            stops.close_rounds();
            self.push(Work::Stop(stops));
        }
    }

    /// As `count`, for a joint.
    pub fn count_joint(&mut self, (slot, definition): EditedJoint<'_>, change: i32) {
        self.joint_slots = self.joint_slots.max(slot + 1);
        self.joints = self.joints.saturating_add_signed(change);
        self.features.joints = if self.joints == 0 { 0 } else { self.joint_slots };
        let breakable = &mut self.features.breakable_joints;
        *breakable = breakable.saturating_add_signed(if definition.is_breakable() { change } else { 0 });
        let coupled = &mut self.features.coupled_joints;
        *coupled = coupled.saturating_add_signed(if definition.coupling().is_some() { change } else { 0 });
    }

    pub fn edit_joint(&mut self, (slot, definition): EditedJoint<'_>, edit: &JointEdit) {
        let record = records::JointEdit::new(slot, definition, edit);
        match *edit {
            JointEdit::Place { is_first, .. } => self.changes().place(record, is_first),
            _ => self.changes().edit_joint(record, matches!(edit, JointEdit::Insert)),
        }
    }

    /// With `None`, wakes every body.
    pub fn blast(&mut self, blast: Option<&Blast>) {
        let Some(&Blast { centre, radius, speed, filter }) = blast else { return self.changes().wake_all() };
        self.changes().blast(records::Query { speed, ..records::Query::new(centre, filter, radius) });
    }

    fn seal_edits(&mut self) {
        if !self.changes.is_empty() {
            self.changes.close_rounds();
            self.changes.periods = self.periods;
            self.jobs.lock().push(Work::Changes(std::mem::take(&mut self.changes), [self.slots, self.joint_slots]));
        }
    }

    /// Queues work after every edit so far.
    fn push(&mut self, work: Work) -> Reply {
        self.seal_edits();
        self.jobs.lock().push(work)
    }

    fn conditions(&self, settings: &Settings) -> Conditions {
        let follows_edits = self.jobs.lock().completed_steps <= self.edited_at;
        Conditions {
            settings: settings.clone(),
            features: self.features.with_pairs(settings.pairs()),
            laws: Arc::clone(&self.laws),
            fields: self.fields.clone(),
            slots: self.slots,
            follows_edits,
            part: CollisionStep::default(),
            sinks: self.sinks.clone(),
        }
    }

    /// Takes in what has finished, and submits nothing.
    pub fn collect(&mut self) -> Result<()> {
        self.jobs.lock().poll()
    }

    pub fn queue_step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: CollisionStep) {
        let pushes = pushes.iter().map(|(&slot, push)| records::Push::new(slot, push)).collect();
        self.push(Work::Step(Conditions { part, ..self.conditions(settings) }, pushes));
        if !self.sinks.is_empty() {
            self.note_edit();
        }
    }

    /// Submits, and waits only if the GPU has fallen far behind. A browser does that before a step, in `admit_step`.
    pub fn keep_pace(&mut self) -> Result<()> {
        if IN_BROWSER { self.jobs.lock().submit() } else { self.jobs.lock().wait_until(has_room) }
    }

    /// A browser refuses a step while the GPU is far behind.
    pub fn admit_step(&mut self) -> Result<()> {
        if IN_BROWSER { self.jobs.lock().wait_until(has_room) } else { Ok(()) }
    }

    /// Yields until a step would be admitted.
    pub async fn await_turn(&mut self) -> Result<()> {
        if IN_BROWSER { self.jobs.await_until(has_room).await } else { Ok(()) }
    }

    /// Those that the next step would run, if nothing overflows.
    pub fn kernels(&self, settings: &Settings) -> Vec<Variant> {
        let (conditions, mut capacity) = (self.conditions(settings), self.jobs.lock().encoder.capacity.clone());
        capacity.suit(&conditions.features, settings.sleep());
        let list = step::step(&conditions, settings.substeps(), false, &capacity);
        list.dispatches
            .iter()
            .map(|dispatch| dispatch.variant)
            .chain([pipeline::kernels::Kernel::Confirm.plain()])
            .collect()
    }

    /// Gives the number of steps that it recorded.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<u32> {
        self.seal_edits();
        self.jobs.lock().record_for_caller(encoder)
    }

    /// Queues a step with no bodies, which compiles the kernels and makes the buffers.
    pub fn rehearse(&mut self, settings: &Settings) {
        self.push(Work::Rehearse(self.conditions(settings)));
    }

    /// Takes in what has finished, and submits what can be.
    pub fn poll(&mut self) -> Result<()> {
        self.jobs.lock().progress()
    }

    pub fn wait(&mut self) -> Result<()> {
        self.seal_edits();
        self.jobs.lock().wait_until(|_| false)
    }

    pub async fn wait_async(&mut self) -> Result<()> {
        self.seal_edits();
        self.jobs.await_until(|_| false).await
    }

    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        std::mem::take(&mut self.jobs.lock().outcomes)
    }

    /// Shows what `take_outcomes` would give.
    pub fn peek_at_outcomes(&self, look: impl FnMut(&Outcome)) {
        self.jobs.lock().outcomes.iter().for_each(look);
    }

    pub fn steps(&self) -> u64 {
        let jobs = self.jobs.lock();
        jobs.completed_steps + jobs.steps_in_flight()
    }

    pub fn completed_steps(&self) -> u64 {
        self.jobs.lock().completed_steps
    }

    pub fn report(&self) -> StepReport {
        self.jobs.lock().report.clone()
    }

    pub fn set_profiling(&mut self, is_on: bool) {
        self.jobs.lock().encoder.is_profiling = is_on;
    }

    #[cfg(feature = "viewer")]
    pub fn set_yielding(&mut self, is_on: bool) {
        self.jobs.lock().encoder.is_yielding = is_on;
    }

    pub fn extras(&self) -> Extras {
        self.jobs.lock().encoder.capacity.extras
    }

    pub fn set_extras(&mut self, extras: Extras) -> Result<()> {
        self.resize(|capacity| {
            capacity.extras = extras;
            Ok(())
        })
    }

    pub fn bytes(&self) -> u64 {
        self.jobs.lock().encoder.buffers.bytes()
    }

    #[cfg(feature = "viewer")]
    pub fn buffer(&self, buffer: Buffer) -> Owned {
        self.jobs.lock().encoder.buffers.get(buffer).clone()
    }

    /// Has the next job fill the buffers that users' own passes read.
    pub fn publish(&mut self) {
        self.push(Work::Changes(Changes::new(self.periods), [self.slots, self.joint_slots]));
    }

    /// Fills a buffer from its start, in its turn.
    pub fn write(&mut self, buffer: Buffer, bytes: &[u8]) {
        self.push(Work::Write(buffer, 0, bytes.to_vec()));
    }
}

/// How many bodies of a heap have room in a device's buffers, with five contacts for each.
#[cfg(feature = "viewer")]
pub(crate) fn most_heaped_bodies(gpu: &Gpu) -> usize {
    let capacity = Capacity::new(gpu.0.buffer_limit, None);
    capacity.most(Unit::Slots).min(capacity.most(Unit::Manifolds) / 5) as usize
}
