//! Drawing straight from the poses.

use crate::gpu::Extras;
use crate::{Result, World};

/// WGSL that declares the `Pose` record of the [pose buffer](PoseBuffer), and functions to draw with it: `pose_is_live`,
/// `pose_point`, `pose_direction` and `pose_between`. Join it to the front of your shader.
pub const POSE_WGSL: &str = include_str!("../../shaders/pose.wgsl");

/// From the next step on, keeps the poses of the step before too, [to interpolate between](PoseBuffer::previous).
pub fn keep_previous_poses(world: &mut World, is_kept: bool) -> Result<()> {
    world.backend.on_gpu(|world| world.set_extras(Extras { previous_poses: is_kept, ..world.extras() }))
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
