//! Everything that names wgpu's types: running on your own device, recording steps into your own encoder, and drawing
//! straight from the poses. `examples/own_renderer.rs` uses all three.

/// The wgpu that these functions take and give.
pub use wgpu;

use crate::gpu::{Extras};
use crate::model::validate::invalid;
use crate::world::Backend;
use crate::{Gpu, Result, World};

/// WGSL that declares the `Pose` record of the [pose buffer](PoseBuffer), and functions to draw with it: `pose_is_live`,
/// `pose_point`, `pose_direction` and `pose_between`. Join it to the front of your shader.
pub const POSE_WGSL: &str = include_str!("../shaders/pose.wgsl");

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
    let limits = device.limits();
    let is_enough = limits.max_storage_buffers_per_shader_stage >= 8
        && limits.max_compute_invocations_per_workgroup >= 128
        && limits.max_compute_workgroups_per_dimension >= 32768;
    if !is_enough {
        return Err(invalid(
            "device",
            "must offer compute shaders and 8 storage buffers, as `wgpu::Limits::default()` does",
        ));
    }
    Ok(Gpu::from_parts(device.clone(), queue.clone(), None, None))
}

/// Records one step, and the changes before it, into your encoder. It submits nothing and never waits. What you record
/// after it sees the new poses.
///
/// Submit encoders in the order that they were recorded in, and before any call that waits. If you drop one instead, its
/// steps are recorded again next time. With an [overlap limit](crate::Settings::with_overlap_limit) this is such a call
/// after all: it waits for the step before, so each step needs an encoder of its own.
///
/// The result is the number of steps recorded. It is above 1 after a stall: a step outgrew a buffer, so the poses stood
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

/// From the next step on, keeps the poses of the step before too, [to interpolate between](PoseBuffer::previous).
pub fn keep_previous_poses(world: &mut World, is_kept: bool) -> Result<()> {
    world.backend.on_gpu(|world| world.set_extras(Extras { previous_poses: is_kept, ..world.extras() }))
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

/// The buffer that a world keeps its bodies' poses in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PoseBuffer<'a> {
    /// 32 bytes for each [slot](crate::BodyId::slot): the body's origin as three `f32` (m), a `u32` status, and its
    /// rotation as four `f32`. The status is 0 for an empty slot, 1 awake, 2 asleep and 3 set aside. It can be bound as
    /// read-only storage or as a vertex buffer, and copied from.
    pub buffer: &'a wgpu::Buffer,
    /// The same, one step earlier, if that is [kept](keep_previous_poses). A body that has just been inserted or placed has
    /// its new pose in both.
    pub previous: Option<&'a wgpu::Buffer>,
    /// Changes when the buffers are replaced by larger ones, which must then be bound again.
    pub epoch: u64,
}

/// A world's pose buffer, or `None` for the reference.
pub fn poses(world: &World) -> Option<PoseBuffer<'_>> {
    let world = world.on_gpu()?;
    let [buffer, previous] = &world.poses.buffers;
    Some(PoseBuffer { buffer, previous: world.extras().previous_poses.then_some(previous), epoch: world.poses.epoch })
}

/// From now on, keeps the [buffers](controls) through which a compute pass of your own can drive the world, or with
/// `false` ceases to. While they are kept, a step costs a few more dispatches.
pub fn keep_controls(world: &mut World, is_kept: bool) -> Result<()> {
    let Backend::Gpu(world) = &mut world.backend else { return Err(not_on_a_gpu()) };
    world.set_extras(Extras { controls: is_kept, ..world.extras() }).map(|()| world.publish())
}

/// The buffers through which a compute pass of your own reads a world and drives it, with no trip through the host.
///
/// All can be bound as storage, and copied to and from. A body's record is at its [slot](crate::BodyId::slot), and a
/// joint's at [its](crate::JointId::slot). Each step, and each batch of changes, brings those that you read up to date.
/// What you write holds until you write it again, also for the next body or joint in that slot, and is not saved with the
/// world. [`CONTROLS_WGSL`] declares the records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ControlBuffers<'a> {
    /// To read, 32 bytes a body: the velocity of the centre of mass (m/s) and the spin (rad/s), in world axes, each as three
    /// `f32` and four spare bytes.
    pub velocities: &'a wgpu::Buffer,
    /// To read, 48 bytes a joint, as in a [`JointReading`](crate::JointReading): the coordinate, the twist or the
    /// steering, the suspension and the speed; the force and the effort; the torque, and a `u32` that is 0 for an empty slot.
    pub joints: &'a wgpu::Buffer,
    /// To write, 32 bytes a body: a force through the centre of mass (N) and a torque (N m), laid out as the velocities are.
    /// A body that has either stays awake. One that is not finite sets the body aside.
    pub forces: &'a wgpu::Buffer,
    /// To write, 16 bytes a joint: its spring's target, its motor's speed and a wheel's steering angle as `f32`, and a `u32`
    /// with the bits 1, 2 and 4 for those that are to replace the definition's. A joint with any bit stays awake, and a
    /// record that is not finite is ignored.
    pub targets: &'a wgpu::Buffer,
    /// Changes when the buffers are replaced by larger ones, which must then be bound again. Their contents follow with
    /// the next step or [`record_changes`], so record that before you write to them.
    pub epoch: u64,
}

/// WGSL that declares the records of the [`ControlBuffers`]: `JostleVelocity`, `JostleJoint`, `JostleForce` and
/// `JostleTarget`.
pub const CONTROLS_WGSL: &str = include_str!("../shaders/controls.wgsl");

/// A world's control buffers, or `None` unless they are [kept](keep_controls).
pub fn controls(world: &World) -> Option<ControlBuffers<'_>> {
    let world = world.on_gpu().filter(|world| world.extras().controls)?;
    let [velocities, joints, forces, targets] = &world.controls.buffers;
Some(ControlBuffers { velocities, joints, forces, targets, epoch: world.controls.epoch })
}
