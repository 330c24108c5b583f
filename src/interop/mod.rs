//! Everything that names wgpu's types: running on your own device, recording steps into your own encoder, and drawing
//! straight from the poses. `examples/own_renderer.rs` uses all three.

mod controls;
mod poses;

pub use controls::{CONTROLS_WGSL, ControlBuffers, controls, keep_controls};
pub use poses::{POSE_WGSL, PoseBuffer, keep_previous_poses, poses};
/// The wgpu that these functions take and give.
pub use wgpu;

use crate::model::validate::invalid;
use crate::world::Backend;
use crate::{Gpu, Result, World};

/// Your instance's flags, without wgpu's check of indirect dispatches, which nearly doubles a step's dispatches and
/// triples its barriers. Jostle's own are always within the limits; yours must then be too.
///
/// ```
/// use jostle::interop::{self, wgpu};
/// let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
/// descriptor.flags = interop::instance_flags(descriptor.flags);
/// # assert!(!descriptor.flags.contains(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL));
/// let instance = wgpu::Instance::new(descriptor);
/// ```
pub fn instance_flags(yours: wgpu::InstanceFlags) -> wgpu::InstanceFlags {
    yours - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL
}

/// Runs Jostle on a device of your own. WebGPU's default limits are enough, and no feature is needed. With
/// `TIMESTAMP_QUERY`, steps can be [profiled](World::set_profiling). For speed, make its instance with [`instance_flags`].
pub fn adopt(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Gpu> {
    if let Some(lack) = crate::gpu::lack_in(&device.limits()) {
        return Err(invalid("device", format!("must offer {lack}, as `wgpu::Limits::default()` does")));
    }
    Ok(Gpu::from_parts(device.clone(), queue.clone(), None, None))
}

/// Records one step, and the changes before it, into your encoder. It submits nothing and never waits. What you record
/// after it sees the new poses.
///
/// Submit encoders in the order that they were recorded in, and before any call that waits. If you drop one instead,
/// its steps are recorded again next time.
///
/// The result is the number of steps recorded. It is above 1 after a stall: a step outgrew a buffer or its passes, so the poses stood
/// still until word of that came back, and the world now catches up with nothing lost: by two steps in each call, so
/// that no submission holds the GPU for long.
pub fn record_step(world: &mut World, encoder: &mut wgpu::CommandEncoder) -> Result<u32> {
    world.gpu().ok_or_else(not_on_a_gpu)?;
    world.queue_step(|_| Ok(()))?;
    record_changes(world, encoder)
}

/// As [`record_step`] with no new step, for a frame in which none is due. Call it before drawing, so that bodies which
/// were inserted, moved or removed are drawn so.
pub fn record_changes(world: &mut World, encoder: &mut wgpu::CommandEncoder) -> Result<u32> {
    let Backend::Gpu(world) = &mut world.backend else { return Err(not_on_a_gpu()) };
    world.collect()?;
    world.record(encoder)
}

fn not_on_a_gpu() -> crate::Error {
    invalid("world", "runs on the reference, which has no buffers and no use for an encoder")
}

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
