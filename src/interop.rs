//! Everything that names wgpu's types.

/// The wgpu that these functions take and give.
pub use wgpu;

use crate::world::Backend;
use crate::{Gpu, World};

/// The device that a [`Gpu`] runs on.
pub fn device(gpu: &Gpu) -> &wgpu::Device {
    &gpu.0.device
}

/// The queue that a [`Gpu`] submits to.
pub fn queue(gpu: &Gpu) -> &wgpu::Queue {
    &gpu.0.queue
}

/// The instance and adapter of a [`Gpu`] that Jostle opened, which a window's surface needs.
pub fn origin(gpu: &Gpu) -> Option<(&wgpu::Instance, &wgpu::Adapter)> {
    gpu.0.origin.as_ref().map(|(instance, adapter)| (instance, adapter))
}

/// The buffer that a world keeps its bodies' poses in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PoseBuffer<'a> {
    /// 32 bytes for each [slot](crate::BodyId::slot): the position as three `f32`, a `u32` status, and the rotation as
    /// four `f32`. It can be bound as read-only storage or as a vertex buffer, and copied from.
    pub buffer: &'a wgpu::Buffer,
    /// Changes when the buffer is replaced by a larger one, which must then be bound again.
    pub epoch: u64,
}

/// A world's pose buffer, or `None` for the reference.
pub fn poses(world: &World) -> Option<PoseBuffer<'_>> {
    let Backend::Gpu(world) = &world.backend else { return None };
    let (buffer, epoch) = world.poses();
    Some(PoseBuffer { buffer, epoch })
}
