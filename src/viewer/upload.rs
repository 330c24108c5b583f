//! Buffers of the viewer's own.

use wgpu::BufferUsages;

use crate::gpu::Owned;
use crate::interop::wgpu;
use crate::{Gpu, interop};

pub fn filled_buffer(gpu: &Gpu, bytes: &[u8], usage: BufferUsages) -> Owned {
    let usage = usage | BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: Some("viewer"), size: bytes.len() as u64, usage, mapped_at_creation: false };
    let buffer = interop::device(gpu).create_buffer(&descriptor);
    interop::queue(gpu).write_buffer(&buffer, 0, bytes);
    Owned::new(buffer)
}
