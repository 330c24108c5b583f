//! A copy of all that changes in a world, which stays on the GPU.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::GpuWorld;
use super::jobs::work::{Copies, Work};
use super::layout::buffers::Buffer;
use super::layout::records::PairLaw;
use super::memory::features::FeaturesInUse;
use super::memory::{geometry, materials};
use crate::model::{Periods, Result, StepReport};

/// The other lasting buffers follow from these or from the shapes, or are the users' own.
const KEPT: [Buffer; 9] = {
    use Buffer::*;
    [Bodies, States, Poses, Materials, WallSums, Joints, HistoryHeads, History, Emitters]
};

/// Its other fields are those of the world.
#[derive(Debug)]
pub struct GpuCheckpoint {
    pub steps: u64,
    copies: Copies,
    report: StepReport,
    features: FeaturesInUse,
    geometry: geometry::Pool,
    materials: materials::Table,
    laws: Arc<Vec<PairLaw>>,
    periods: Periods,
    wall_maps: BTreeMap<u32, Range<u32>>,
    slots: u32,
    joint_slots: u32,
    joints: u32,
}

/// No step may be unfinished in either call: a copy cannot be halted with it.
impl GpuWorld {
    pub fn checkpoint(&mut self) -> Result<GpuCheckpoint> {
        let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let room = |buffer: Buffer| {
            let size = self.jobs.lock().encoder.buffers.get(buffer).size();
            Ok((buffer, self.gpu.buffer(buffer.name(), size, usage)?))
        };
        let copies: Copies = KEPT.into_iter().map(room).collect::<Result<_>>()?;
        self.push(Work::Keep(Arc::clone(&copies)));
        Ok(GpuCheckpoint {
            steps: self.completed_steps(),
            copies,
            report: self.report(),
            features: self.features,
            geometry: self.geometry.clone(),
            materials: self.materials.clone(),
            laws: Arc::clone(&self.laws),
            periods: self.periods,
            wall_maps: self.wall_maps.clone(),
            slots: self.slots,
            joint_slots: self.joint_slots,
            joints: self.joints,
        })
    }

    pub fn roll_back(&mut self, checkpoint: &GpuCheckpoint) {
        let GpuCheckpoint { steps, features, periods, slots, joint_slots, joints, .. } = *checkpoint;
        self.push(Work::PutBack(Arc::clone(&checkpoint.copies)));
        for (start, records) in checkpoint.geometry.missing_from(&self.geometry) {
            self.changes.write_geometry(start * Buffer::Geometry.stride(), bytemuck::cast_slice(&records));
        }
        (self.geometry, self.materials) = (checkpoint.geometry.clone(), checkpoint.materials.clone());
        (self.laws, self.wall_maps) = (Arc::clone(&checkpoint.laws), checkpoint.wall_maps.clone());
        (self.features, self.periods, self.edited_at) = (features, periods, steps);
        (self.slots, self.joint_slots, self.joints) = (slots, joint_slots, joints);
        let mut jobs = self.jobs.lock();
        jobs.completed_steps = steps;
        jobs.report = StepReport { replays: jobs.report.replays, ..checkpoint.report.clone() };
        drop(jobs);
        if self.extras().controls {
            self.publish();
        }
    }
}
