//! A world's buffers: their allocation, and the bind groups that refer to them.

use std::collections::HashMap;

use super::capacity::Capacity;
use crate::gpu::device::context::Gpu;
use crate::gpu::device::owned::Owned;
use crate::gpu::layout::buffers::{Buffer, OFFSET_STRIDE, Unit};
use crate::gpu::layout::constants::MOST_ITERATIONS;
use crate::gpu::layout::records::Iteration;
use crate::gpu::pipeline::kernels::Variant;
use crate::model::softness::iteration_weight;
use crate::model::{Result, tuning};

#[derive(Debug)]
pub struct Buffers {
    gpu: Gpu,
    /// By `Buffer`.
    held: Vec<Owned>,
    /// By kernel and iteration; dropped when one of its buffers is replaced. A group for each iteration costs
    /// some drivers less than one with a dynamic offset.
    groups: HashMap<(Variant, u32), wgpu::BindGroup>,
    /// Outgrown buffers and their heirs. The copy must come after all that is already recorded, so it waits for an
    /// encoder.
    pub moves: Vec<[Owned; 2]>,
    /// Buffers that finished steps have handed back, for others to write in.
    spares: Vec<(Buffer, Owned)>,
}

/// The bytes of a table whose records are bound at an offset.
pub fn offset_table<T: bytemuck::Pod>(records: impl Iterator<Item = T>) -> Vec<u8> {
    records.fold(Vec::new(), |mut table, record| {
        table.extend(bytemuck::bytes_of(&record));
        table.resize(table.len().next_multiple_of(OFFSET_STRIDE as usize), 0);
        table
    })
}

impl Buffers {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let smallest = Capacity::new(gpu.0.buffer_limit, None);
        let create = |&buffer: &Buffer| gpu.buffer(buffer.name(), smallest.bytes(buffer), buffer.usage());
        let held: Vec<_> = Buffer::ALL.iter().map(create).collect::<Result<_>>()?;
        let table = offset_table((0..MOST_ITERATIONS).map(|index| {
            let in_substep = index % tuning::ITERATIONS;
            Iteration { weight: iteration_weight(in_substep) as f32, in_substep, index, padding: 0 }
        }));
        gpu.guarded(|| gpu.0.queue.write_buffer(&held[Buffer::Iteration as usize], 0, &table))?;
        Ok(Self { gpu: gpu.clone(), held, groups: HashMap::new(), moves: Vec::new(), spares: Vec::new() })
    }

    pub fn get(&self, buffer: Buffer) -> &Owned {
        &self.held[buffer.home() as usize]
    }

    pub fn all(&self) -> &[Owned] {
        &self.held
    }

    pub fn bytes(&self) -> u64 {
        self.held.iter().map(|buffer| buffer.size()).sum()
    }

    /// Gives the chosen buffers the sizes of `capacity`. Lasting ones keep their contents and never shrink.
    pub fn resize(&mut self, capacity: &Capacity, chosen: impl Fn(Buffer) -> bool) -> Result<()> {
        let is_sized = |buffer: Buffer| buffer.unit() != Unit::Batch && buffer.home() == buffer;
        for &buffer in Buffer::ALL.iter().filter(|&&buffer| chosen(buffer) && is_sized(buffer)) {
            let (size, held) = (capacity.bytes(buffer), self.held[buffer as usize].size());
            if size > held || (size < held && !buffer.is_lasting()) {
                self.replace(buffer, size)?;
            }
        }
        Ok(())
    }

    /// Lets go of a large buffer that was made for one job. The job's commands keep it until they have run.
    pub fn release(&mut self, buffer: Buffer) -> Result<()> {
        if self.get(buffer).size() > 1 << 16 { self.replace(buffer, buffer.stride()) } else { Ok(()) }
    }

    pub fn replace(&mut self, buffer: Buffer, size: u64) -> Result<()> {
        let old = self.install(buffer, self.gpu.buffer(buffer.name(), size, buffer.usage())?);
        if buffer.is_lasting() {
            self.moves.push([old, self.get(buffer).clone()]);
        }
        self.spares.retain(|spare| spare.0 != buffer);
        Ok(())
    }

    fn install(&mut self, buffer: Buffer, heir: Owned) -> Owned {
        self.groups.retain(|(variant, _), _| variant.source().bindings.iter().all(|used| used.buffer.home() != buffer));
        std::mem::replace(&mut self.held[buffer as usize], heir)
    }

    /// Takes a buffer out of use with what it holds, and puts another of its size in its place.
    pub fn set_aside(&mut self, buffer: Buffer) -> Result<Owned> {
        let heir = match self.spares.iter().position(|spare| spare.0 == buffer) {
            Some(index) => self.spares.swap_remove(index).1,
            None => self.gpu.buffer(buffer.name(), self.get(buffer).size(), buffer.usage())?,
        };
        Ok(self.install(buffer, heir))
    }

    pub fn hand_back(&mut self, buffer: Buffer, spare: Owned) {
        if spare.size() == self.get(buffer).size() {
            self.spares.push((buffer, spare));
        }
    }

    pub fn record_moves(&mut self, encoder: &mut wgpu::CommandEncoder) -> Vec<[Owned; 2]> {
        for [old, heir] in &self.moves {
            encoder.copy_buffer_to_buffer(old, 0, heir, 0, old.size());
        }
        std::mem::take(&mut self.moves)
    }

    pub fn group(&mut self, variant: Variant, iteration: u32) -> Result<wgpu::BindGroup> {
        let used = || variant.source().bindings.iter().map(|binding| binding.buffer);
        let iteration = if used().any(|buffer| buffer == Buffer::Iteration) { iteration } else { 0 };
        if let Some(group) = self.groups.get(&(variant, iteration)) {
            return Ok(group.clone());
        }
        let pipeline = self.gpu.pipeline(variant)?;
        let entry = |(buffer, binding): (Buffer, u32)| {
            let offset = if buffer == Buffer::Iteration { u64::from(iteration) * buffer.stride() } else { 0 };
            let size = buffer.offset_record();
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: self.get(buffer), offset, size });
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = used().zip(0..).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(variant.source().name),
            layout: &pipeline.layout,
            entries: &entries,
        };
        let group = self.gpu.0.device.create_bind_group(&descriptor);
        self.groups.insert((variant, iteration), group.clone());
        Ok(group)
    }
}

/// Buffers that users bind together, and the number of times that they have had to bind them again.
#[derive(Debug)]
pub struct Bound<const N: usize> {
    names: [Buffer; N],
    pub buffers: [Owned; N],
    pub epoch: u64,
}

impl<const N: usize> Bound<N> {
    pub fn new(names: [Buffer; N], all: &Buffers) -> Self {
        Self { names, buffers: names.map(|name| all.get(name).clone()), epoch: 0 }
    }

    pub fn follow(&mut self, all: &Buffers) {
        let present = Self::new(self.names, all);
        *self = Self { epoch: self.epoch + u64::from(present.buffers != self.buffers), ..present };
    }
}
