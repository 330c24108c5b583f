//! A world's buffers: their allocation, and the bind groups that refer to them.

use super::buffer_table::{Buffer, ITERATION_STRIDE, ITERATIONS, Unit};
use super::capacity::Capacity;
use super::context::Gpu;
use super::kernels::Kernel;
use super::records::Iteration;
use crate::model::softness::sweep_weight;
use crate::model::{Result, tuning};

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
        let mut table = vec![0; (ITERATIONS * ITERATION_STRIDE) as usize];
        for (index, bytes) in (0..).zip(table.chunks_mut(ITERATION_STRIDE as usize)) {
            let sweep = index % tuning::SWEEPS;
            let iteration = Iteration { weight: sweep_weight(sweep) as f32, sweep, index, padding: 0 };
            bytes[..size_of::<Iteration>()].copy_from_slice(bytemuck::bytes_of(&iteration));
        }
        gpu.guarded(|| gpu.0.queue.write_buffer(&held[Buffer::Iteration as usize], 0, &table))?;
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
            let size =
                wgpu::BufferSize::new(if buffer == Buffer::Iteration { size_of::<Iteration>() as u64 } else { 0 });
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: self.get(buffer), offset: 0, size });
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = used.iter().zip(0..).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(kernel.source().name),
            layout: &pipeline.layout,
            entries: &entries,
        };
        let group = self.gpu.0.device.create_bind_group(&descriptor);
        self.groups[kernel as usize] = Some((group.clone(), used));
        Ok(group)
    }
}
