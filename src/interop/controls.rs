//! Driving a world from a compute pass of your own.

use super::not_on_a_gpu;
use crate::gpu::Extras;
use crate::world::Backend;
use crate::{Result, World};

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
/// What you write holds until you write it again, also for the next body or joint in that slot, and is not saved with
/// the world. [`CONTROLS_WGSL`] declares the records.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ControlBuffers<'a> {
    /// To read, 32 bytes a body: the velocity of the centre of mass (m/s) and the spin (rad/s), in world axes, each as
    /// three
    /// `f32` and four spare bytes.
    pub velocities: &'a wgpu::Buffer,
    /// To read, 48 bytes a joint, as in a [`JointReading`](crate::JointReading): the coordinate, the twist or the
    /// steering, the suspension and the speed; the force and the effort; the torque, and a `u32` that is 0 for an empty
    /// slot.
    pub joints: &'a wgpu::Buffer,
    /// To write, 32 bytes a body: a force through the centre of mass (N) and a torque (N m), laid out as the velocities
    /// are. A body that has either stays awake. One that is not finite sets the body aside.
    pub forces: &'a wgpu::Buffer,
    /// To write, 16 bytes a joint: its spring's target, its motor's speed and a wheel's steering angle as `f32`, and a
    /// `u32` with the bits 1, 2 and 4 for those that are to replace the definition's. A joint with any bit stays awake, and a
    /// record that is not finite is ignored.
    pub targets: &'a wgpu::Buffer,
    /// Changes when the buffers are replaced by larger ones, which must then be bound again. Their contents follow with
    /// the next step or [`record_changes`](super::record_changes), so record that before you write to them.
    pub epoch: u64,
}

/// WGSL that declares the records of the [`ControlBuffers`]: `JostleVelocity`, `JostleJoint`, `JostleForce` and
/// `JostleTarget`.
pub const CONTROLS_WGSL: &str = include_str!("../../shaders/controls.wgsl");

/// A world's control buffers, or `None` unless they are [kept](keep_controls).
pub fn controls(world: &World) -> Option<ControlBuffers<'_>> {
    let world = world.on_gpu().filter(|world| world.extras().controls)?;
    let [velocities, joints, forces, targets] = &world.controls.buffers;
    Some(ControlBuffers { velocities, joints, forces, targets, epoch: world.controls.epoch })
}
