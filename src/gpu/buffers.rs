//! A world's buffers: their table, their allocation, and the bind groups that refer to them.

use wgpu::BufferUsages;

use super::Gpu;
use super::capacity::{Capacity, Unit};
use super::kernels::Kernel;
use super::records::{self, Stage};
use crate::model::{Result, tuning};

/// The distance between the records of the stage table, which are bound at an offset.
pub const STAGE_STRIDE: u32 = 256;
const STAGES: u32 = 64 * tuning::SWEEPS;

macro_rules! buffers {
    ($($buffer:ident $name:literal $stride:expr, $unit:expr, $lasting:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Buffer { $($buffer),* }

        impl Buffer {
            pub const ALL: &[Self] = &[$(Self::$buffer),*];

            /// As the shaders name it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$buffer => $name),* }
            }

            /// Bytes in a record.
            pub fn stride(self) -> u64 {
                match self { $(Self::$buffer => $stride as u64),* }
            }

            /// What it has a record for.
            pub fn unit(self) -> Unit {
                match self { $(Self::$buffer => $unit),* }
            }

            /// Whether it holds anything from one step to the next.
            pub fn is_lasting(self) -> bool {
                match self { $(Self::$buffer => $lasting),* }
            }
        }
    };
}

buffers! {
    Parameters "parameters" size_of::<records::Parameters>(), Unit::Fixed(1), true;
    Stage "stage" STAGE_STRIDE, Unit::Fixed(STAGES), true;
    Plan "plan" size_of::<records::Plan>(), Unit::Fixed(1), true;
    Counters "counters" size_of::<records::Counters>(), Unit::Fixed(1), true;
    Edits "edits" size_of::<records::Edit>(), Unit::Batch, false;
    JointEdits "joint_edits" size_of::<records::JointEdit>(), Unit::Batch, false;
    Pushes "pushes" size_of::<records::Push>(), Unit::Batch, false;
    Probes "probes" size_of::<records::Probe>(), Unit::Batch, false;
    Sums "sums" size_of::<records::Sums>(), Unit::Batch, false;

    Bodies "bodies" size_of::<records::Body>(), Unit::Slots, true;
    States "states" size_of::<records::State>(), Unit::Slots, true;
    Poses "poses" 32, Unit::Slots, true;
    PreviousPoses "previous_poses" 32, Unit::Previous, true;
    Geometry "geometry" 16, Unit::Geometry, true;
    Joints "joints" size_of::<records::Joint>(), Unit::Joints, true;
    HistoryHeads "history_heads" 4, Unit::Slots, true;
    HistoryLinks "history_links" 8, Unit::History, true;
    HistoryLoads "history_loads" 12, Unit::History, true;

    Grid "grid" 144, Unit::Fixed(1), false;
    Bounds "bounds" 32, Unit::Slots, false;
    Placements "placements" size_of::<records::Placement>(), Unit::Slots, false;
    Cells "cells" 4, Unit::Cells, false;
    ScanSums "scan_sums" 4, Unit::ScanSums, false;
    Entries "entries" 48, Unit::Slots, false;
    Ranges "ranges" 16, Unit::Slots, false;
    Velocities "velocities" 32, Unit::Slots, false;
    Masses "masses" 32, Unit::Slots, false;
    Motions "motions" 64, Unit::Slots, false;
    Links "links" 4, Unit::Links, false;
    LinkKeys "link_keys" 4, Unit::Links, false;

    BallPairs "ball_pairs" size_of::<records::BallPair>(), Unit::Balls, false;
    BallGeometry "ball_geometry" size_of::<records::BallGeometry>(), Unit::Balls, false;
    BallImpulses "ball_impulses" 12, Unit::Balls, false;
    BallKicks "ball_kicks" 12, Unit::Balls, false;

    Pairs "pairs" 8, Unit::Pairs, false;
    Frames "frames" size_of::<records::Frame>(), Unit::Manifolds, false;
    Points "points" size_of::<records::Points>(), Unit::Manifolds, false;
    Impulses "impulses" 32, Unit::Manifolds, false;
    Wrenches "wrenches" 16, Unit::Wrenches, false;
    GeneralPairs "general_pairs" 8, Unit::GeneralPairs, false;
    PiecePairs "piece_pairs" 24, Unit::PiecePairs, false;

    JointRows "joint_rows" 128, Unit::Joints, false;
    JointLinks "joint_links" 16, Unit::Joints, false;
    Breaks "breaks" 16, Unit::Joints, false;
    Islands "islands" 8, Unit::Islands, false;
    Carried "carried" 20, Unit::Carried, false;
    Reports "reports" size_of::<records::Report>(), Unit::Reports, false;
    Extents "extents" 4, Unit::Fixed(6 * 32), false;
    Marks "marks" 24, Unit::Marks, false;
    LoadSums "load_sums" 4, Unit::Loads, false;
    Loads "loads" 8, Unit::Loads, false;
}

impl Buffer {
    fn usage(self) -> BufferUsages {
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        match self {
            Self::Parameters | Self::Stage => copies | BufferUsages::UNIFORM,
            Self::Plan => copies | BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::INDIRECT,
            Self::Grid => copies | BufferUsages::STORAGE | BufferUsages::UNIFORM,
            Self::Poses | Self::PreviousPoses | Self::Marks => copies | BufferUsages::STORAGE | BufferUsages::VERTEX,
            _ => copies | BufferUsages::STORAGE,
        }
    }
}

#[derive(Debug)]
pub struct Buffers {
    gpu: Gpu,
    /// By `Buffer`.
    held: Vec<wgpu::Buffer>,
    /// By `Kernel`; dropped when one of its buffers is replaced.
    groups: Vec<Option<(wgpu::BindGroup, Vec<Buffer>)>>,
    /// Outgrown buffers and their heirs. The copy must come after all that is already recorded, so it waits for an encoder.
    pub moves: Vec<[wgpu::Buffer; 2]>,
    /// Counts the replacements of the pose buffer.
    pub pose_epoch: u64,
}

impl Buffers {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let smallest = Capacity::new(gpu.0.buffer_limit, None);
        let create = |buffer: &Buffer| gpu.buffer(buffer.name(), smallest.bytes(*buffer), buffer.usage());
        let held: Vec<_> = Buffer::ALL.iter().map(create).collect::<Result<_>>()?;
        let mut table = vec![0; (STAGES * STAGE_STRIDE) as usize];
        for (index, bytes) in (0..).zip(table.chunks_mut(STAGE_STRIDE as usize)) {
            let sweep = index % tuning::SWEEPS;
            let stage = Stage { weight: tuning::sweep_weight(sweep) as f32, sweep, index, padding: 0 };
            bytes[..size_of::<Stage>()].copy_from_slice(bytemuck::bytes_of(&stage));
        }
        gpu.guarded(|| gpu.0.queue.write_buffer(&held[Buffer::Stage as usize], 0, &table))?;
        Ok(Self { gpu: gpu.clone(), held, groups: vec![None; Kernel::ALL.len()], moves: Vec::new(), pose_epoch: 0 })
    }

    pub fn get(&self, buffer: Buffer) -> &wgpu::Buffer {
        &self.held[buffer as usize]
    }

    pub fn bytes(&self) -> u64 {
        self.held.iter().map(wgpu::Buffer::size).sum()
    }

    /// Gives the chosen buffers the sizes of `capacity`. Lasting ones keep their contents and never shrink.
    pub fn resize(&mut self, capacity: &Capacity, chosen: impl Fn(Buffer) -> bool) -> Result<()> {
        for &buffer in Buffer::ALL.iter().filter(|&&buffer| chosen(buffer) && buffer.unit() != Unit::Batch) {
            let (size, held) = (capacity.bytes(buffer), self.get(buffer).size());
            if size > held || (size < held && !buffer.is_lasting()) {
                self.replace(buffer, size)?;
            }
        }
        Ok(())
    }

    pub fn replace(&mut self, buffer: Buffer, size: u64) -> Result<()> {
        let heir = self.gpu.buffer(buffer.name(), size, buffer.usage())?;
        let old = std::mem::replace(&mut self.held[buffer as usize], heir.clone());
        if buffer.is_lasting() {
            self.moves.push([old, heir]);
        }
        self.pose_epoch += u64::from(matches!(buffer, Buffer::Poses | Buffer::PreviousPoses));
        for group in &mut self.groups {
            group.take_if(|(_, used)| used.contains(&buffer));
        }
        Ok(())
    }

    pub fn record_moves(&mut self, encoder: &mut wgpu::CommandEncoder) -> Vec<[wgpu::Buffer; 2]> {
        for [old, heir] in &self.moves {
            encoder.copy_buffer_to_buffer(old, 0, heir, 0, old.size());
        }
        std::mem::take(&mut self.moves)
    }

    pub fn group(&mut self, kernel: Kernel) -> Result<wgpu::BindGroup> {
        if let Some((group, _)) = &self.groups[kernel as usize] {
            return Ok(group.clone());
        }
        let pipeline = self.gpu.pipeline(kernel)?;
        let used: Vec<_> = pipeline.bindings.iter().map(|binding| binding.buffer).collect();
        let entry = |(&buffer, binding): (&Buffer, u32)| {
            let size = wgpu::BufferSize::new(if buffer == Buffer::Stage { size_of::<Stage>() as u64 } else { 0 });
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: self.get(buffer), offset: 0, size });
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = used.iter().zip(0..).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(kernel.description().name),
            layout: &pipeline.layout,
            entries: &entries,
        };
        let group = self.gpu.0.device.create_bind_group(&descriptor);
        self.groups[kernel as usize] = Some((group.clone(), used));
        Ok(group)
    }
}
