//! A world's buffers: their allocation, and the bind groups that refer to them.

use super::buffer_table::{Buffer, ITERATIONS, OFFSET_STRIDE, Unit};
use super::capacity::Capacity;
use super::context::Gpu;
use super::kernels::Kernel;
use super::records::Iteration;
use super::texels::Texels;
use crate::model::softness::sweep_weight;
use crate::model::{Result, tuning};

#[derive(Debug)]
enum Table {
    Buffer(wgpu::Buffer),
    Texture(Texels),
}

impl Table {
    fn new(gpu: &Gpu, buffer: Buffer, bytes: u64) -> Result<Self> {
        Ok(match buffer.is_texture() {
            true => Self::Texture(Texels::new(gpu, buffer, bytes)?),
            false => Self::Buffer(gpu.buffer(buffer.name(), bytes, buffer.usage())?),
        })
    }

    fn buffer(&self) -> &wgpu::Buffer {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Texture(_) => unreachable!("a texture is only bound, or copied whole"),
        }
    }

    fn size(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(texture) => texture.size(),
        }
    }
}

#[derive(Debug)]
pub struct Buffers {
    gpu: Gpu,
    /// By `Buffer`.
    held: Vec<Table>,
    /// By `Kernel` and then by iteration; dropped when one of its buffers is replaced. A group for each iteration costs
    /// some drivers less than one with a dynamic offset.
    groups: Vec<Vec<Option<wgpu::BindGroup>>>,
    /// Outgrown buffers and their heirs. The copy must come after all that is already recorded, so it waits for an encoder.
    pub moves: Vec<[wgpu::Buffer; 2]>,
    /// Buffers that finished steps have handed back, for others to write in.
    spares: Vec<(Buffer, wgpu::Buffer)>,
    /// Counts the replacements of the pose buffer.
    pub pose_epoch: u64,
    /// The same for those that users' own passes read and write.
    pub control_epoch: u64,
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
        let create = |&buffer: &Buffer| Table::new(gpu, buffer, smallest.bytes(buffer));
        let held: Vec<_> = Buffer::ALL.iter().map(create).collect::<Result<_>>()?;
        let table = offset_table((0..ITERATIONS).map(|index| {
            let sweep = index % tuning::SWEEPS;
            Iteration { weight: sweep_weight(sweep) as f32, sweep, index, padding: 0 }
        }));
        gpu.guarded(|| gpu.0.queue.write_buffer(held[Buffer::Iteration as usize].buffer(), 0, &table))?;
        let groups = vec![Vec::new(); Kernel::ALL.len()];
        Ok(Self {
            gpu: gpu.clone(),
            held,
            groups,
            moves: Vec::new(),
            spares: Vec::new(),
            pose_epoch: 0,
            control_epoch: 0,
        })
    }

    pub fn get(&self, buffer: Buffer) -> &wgpu::Buffer {
        self.held[buffer.home() as usize].buffer()
    }

    pub fn texture(&self, table: Buffer) -> Option<&Texels> {
        if let Table::Texture(texture) = &self.held[table as usize] { Some(texture) } else { None }
    }

    pub fn bytes(&self) -> u64 {
        self.held.iter().map(Table::size).sum()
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
        let old = self.install(buffer, Table::new(&self.gpu, buffer, size)?);
        if buffer.is_lasting() {
            self.moves.push([old.buffer().clone(), self.get(buffer).clone()]);
        }
        self.spares.retain(|spare| spare.0 != buffer);
        self.pose_epoch += u64::from(matches!(buffer, Buffer::Poses | Buffer::PreviousPoses));
        let controls = [Buffer::Velocities, Buffer::Forces, Buffer::JointReadings, Buffer::JointTargets];
        self.control_epoch += u64::from(controls.contains(&buffer));
        Ok(())
    }

    fn install(&mut self, buffer: Buffer, heir: Table) -> Table {
        for (kernel, groups) in Kernel::ALL.iter().zip(&mut self.groups) {
            if kernel.source().bindings.iter().any(|binding| binding.buffer.home() == buffer) {
                groups.clear();
            }
        }
        std::mem::replace(&mut self.held[buffer as usize], heir)
    }

    /// Takes a buffer out of use with what it holds, and puts another of its size in its place.
    pub fn set_aside(&mut self, buffer: Buffer) -> Result<wgpu::Buffer> {
        let heir = match self.spares.iter().position(|spare| spare.0 == buffer) {
            Some(index) => self.spares.swap_remove(index).1,
            None => self.gpu.buffer(buffer.name(), self.get(buffer).size(), buffer.usage())?,
        };
        Ok(self.install(buffer, Table::Buffer(heir)).buffer().clone())
    }

    pub fn hand_back(&mut self, buffer: Buffer, spare: wgpu::Buffer) {
        if spare.size() == self.get(buffer).size() {
            self.spares.push((buffer, spare));
        }
    }

    pub fn record_moves(&mut self, encoder: &mut wgpu::CommandEncoder) -> Vec<[wgpu::Buffer; 2]> {
        for [old, heir] in &self.moves {
            encoder.copy_buffer_to_buffer(old, 0, heir, 0, old.size());
        }
        std::mem::take(&mut self.moves)
    }

    pub fn group(&mut self, kernel: Kernel, iteration: u32) -> Result<wgpu::BindGroup> {
        let used = || kernel.source().bindings.iter().map(|binding| binding.buffer);
        let iteration = if used().any(|buffer| buffer == Buffer::Iteration) { iteration as usize } else { 0 };
        if let Some(Some(group)) = self.groups[kernel as usize].get(iteration) {
            return Ok(group.clone());
        }
        let pipeline = self.gpu.pipeline(kernel)?;
        let entry = |(buffer, binding): (Buffer, u32)| {
            let offset = if buffer == Buffer::Iteration { iteration as u64 * buffer.stride() } else { 0 };
            let size = buffer.offset_record();
            let resource = match self.texture(buffer) {
                Some(texture) => wgpu::BindingResource::TextureView(&texture.view),
                None => wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: self.get(buffer), offset, size }),
            };
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = used().zip(0..).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(kernel.source().name),
            layout: &pipeline.layout,
            entries: &entries,
        };
        let group = self.gpu.0.device.create_bind_group(&descriptor);
        let groups = &mut self.groups[kernel as usize];
        groups.resize(groups.len().max(iteration + 1), None);
        groups[iteration] = Some(group.clone());
        Ok(group)
    }
}
