//! Buffers of the viewer's own.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::gpu::Owned;
use crate::interop::wgpu;
use crate::model::validate::invalid;
use crate::{Gpu, Result, interop};

pub fn filled_buffer(gpu: &Gpu, bytes: &[u8], usage: BufferUsages) -> Owned {
    let usage = usage | BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: Some("viewer"), size: bytes.len() as u64, usage, mapped_at_creation: false };
    let buffer = interop::device(gpu).create_buffer(&descriptor);
    interop::queue(gpu).write_buffer(&buffer, 0, bytes);
    Owned::new(buffer)
}

/// A buffer of vertices, instances or indices, and their number.
#[derive(Clone, Debug)]
pub struct List {
    pub buffer: Owned,
    pub count: u32,
}

impl List {
    pub fn of_vertices<T: Pod>(gpu: &Gpu, items: &[T]) -> Result<Self> {
        Self::new(gpu, items, BufferUsages::VERTEX)
    }

    pub fn of_indices(gpu: &Gpu, indices: &[u32]) -> Result<Self> {
        Self::new(gpu, indices, BufferUsages::INDEX)
    }

    /// A browser tells of a buffer that is too large only when the device is past saving, so its size is checked first.
    fn new<T: Pod>(gpu: &Gpu, items: &[T], usage: BufferUsages) -> Result<Self> {
        let [bytes, most] = [size_of_val(items) as u64, interop::device(gpu).limits().max_buffer_size];
        if bytes > most {
            let [needed, most] = [bytes, most].map(|bytes| bytes.div_ceil(1 << 20));
            return Err(invalid(
                "world",
                format!("needs a buffer of {needed} MiB to be drawn, and the limit is {most}"),
            ));
        }
        gpu.guarded(|| Self {
            buffer: filled_buffer(gpu, bytemuck::cast_slice(items), usage),
            count: items.len() as u32,
        })
    }
}
