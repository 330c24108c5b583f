//! The GPU back end. `step.rs` lists a step's dispatches, and `jobs.rs` sees that each step is run whole or not at all.

mod buffers;
mod capacity;
mod census;
mod constants;
mod context;
mod download;
mod encode;
mod inspect;
mod jobs;
mod kernels;
mod records;
mod step;
#[cfg(test)]
pub(crate) mod tests;
mod timing;

use std::ops::Range;
use std::sync::Arc;

pub use context::{AdapterInfo, Gpu, GpuOptions};

use crate::model::{BodyState, ContactSummary, Edit, Error, Result, Settings, StepReport};
use buffers::Buffer;
use capacity::Unit;
use census::Census;
use encode::Encoder;
use jobs::{Answer, Jobs, Scene, Work};

/// `step` waits for the GPU once this many jobs are unfinished, which bounds both the memory held and a replay.
const JOBS_IN_FLIGHT: usize = 8;
/// The most edits in one dispatch.
const EDITS_IN_A_BATCH: u64 = 32_768;

#[derive(Debug)]
pub(crate) struct GpuWorld {
    jobs: Jobs,
    census: Census,
    /// One more than the highest slot ever used.
    slots: u32,
    /// Not yet handed to the queue of jobs.
    edits: Vec<records::Edit>,
}

impl GpuWorld {
    pub fn new(gpu: &Gpu, settings: &Settings) -> Result<Self> {
        Ok(Self {
            jobs: Jobs::new(Encoder::new(gpu, settings)?),
            census: Census::default(),
            slots: 0,
            edits: Vec::new(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.jobs.encoder.gpu
    }

    /// Makes room for slots below `slots`, or changes nothing.
    pub fn reserve(&mut self, slots: u64) -> Result<()> {
        let encoder = &mut self.jobs.encoder;
        let mut capacity = encoder.capacity.clone();
        capacity.reserve_slots(slots)?;
        if capacity != encoder.capacity {
            encoder.buffers.resize(&capacity, |buffer| buffer.is_lasting() && buffer.unit() == Unit::Slots)?;
            encoder.capacity = capacity;
        }
        Ok(())
    }

    pub fn edit(&mut self, slot: u32, edit: &Edit<'_>) {
        self.slots = self.slots.max(slot + 1);
        match edit {
            Edit::Insert(definition) => {
                let body = records::Body::new(definition);
                self.census.count(&body, 1);
                self.edits.push(records::Edit {
                    body,
                    state: records::State::new(definition),
                    slot,
                    ..Default::default()
                });
            }
        }
        if self.edits.len() as u64 >= EDITS_IN_A_BATCH.min(self.gpu().0.buffer_limit / Buffer::Edits.stride()) {
            self.seal_edits();
        }
    }

    fn seal_edits(&mut self) {
        if !self.edits.is_empty() {
            self.jobs.push(Work::Edit(std::mem::take(&mut self.edits)));
        }
    }

    fn scene(&self, settings: &Settings) -> Scene {
        Scene { settings: settings.clone(), census: self.census, slots: self.slots }
    }

    pub fn step(&mut self, settings: &Settings) -> Result<()> {
        self.jobs.poll()?;
        self.seal_edits();
        self.jobs.push(Work::Step(self.scene(settings)));
        self.jobs.wait(JOBS_IN_FLIGHT)
    }

    pub fn prepare(&mut self, settings: &Settings) -> Result<()> {
        self.ask(Work::Rehearse(self.scene(settings))).map(drop)
    }

    pub fn wait(&mut self) -> Result<()> {
        self.seal_edits();
        self.jobs.wait(0)
    }

    /// Runs a job and waits for its answer.
    fn ask(&mut self, work: Work) -> Result<Answer> {
        self.seal_edits();
        let reply = self.jobs.push(work);
        self.jobs.wait(0)?;
        Arc::into_inner(reply).and_then(|reply| reply.into_inner()).unwrap_or(Err(Error::DeviceLost))
    }

    fn read<T: bytemuck::Pod>(&mut self, buffer: Buffer, items: Range<u32>) -> Result<Vec<T>> {
        let bytes = u64::from(items.start) * buffer.stride()..u64::from(items.end) * buffer.stride();
        Ok(download::records(&self.ask(Work::Read(vec![(buffer, bytes)]))?.parts[0]).collect())
    }

    pub fn states(&mut self) -> Result<Vec<BodyState>> {
        Ok(self.read(Buffer::States, 0..self.slots)?.iter().map(records::State::public).collect())
    }

    pub fn contact_summary(&mut self, settings: &Settings) -> Result<ContactSummary> {
        let counters = self.ask(Work::Survey { scene: self.scene(settings), looks_ahead: false })?.counters;
        Ok(ContactSummary { touching: counters.touching.into(), deepest_overlap: counters.deepest_overlap })
    }

    pub fn steps(&self) -> u64 {
        self.jobs.completed_steps + self.jobs.steps_in_flight()
    }

    pub fn report(&self) -> &StepReport {
        &self.jobs.report
    }

    pub fn set_profiling(&mut self, is_on: bool) -> Result<()> {
        self.jobs.encoder.timer = if is_on { timing::Timer::new(self.gpu())? } else { None };
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        self.jobs.encoder.buffers.bytes()
    }

    /// The pose buffer, and the number of times that it has been replaced.
    pub fn poses(&self) -> (&wgpu::Buffer, u64) {
        let buffers = &self.jobs.encoder.buffers;
        (buffers.get(Buffer::Poses), buffers.pose_epoch)
    }
}
