//! What the renderer needs of a world. It can cross to another thread, which the world need not.

use std::sync::Arc;

use glam::Vec3;

use super::instances::Instances;
use super::renderer::filled_buffer;
use crate::interop::{self, wgpu};
use crate::{Gpu, Result, World};

#[derive(Clone, Debug)]
pub struct Drawable {
    pub poses: wgpu::Buffer,
    pub instances: Arc<Instances>,
    revision: u64,
}

impl Drawable {
    /// `earlier` is of the same world, and spares listing its bodies again. It waits for the steps so far.
    pub fn of(gpu: &Gpu, world: &mut World, earlier: Option<&Self>) -> Result<Self> {
        world.wait()?;
        let revision = world.revision();
        let kept = earlier.filter(|earlier| earlier.revision == revision).map(|earlier| Arc::clone(&earlier.instances));
        let instances = kept.unwrap_or_else(|| Arc::new(Instances::of(world)));
        let poses = match interop::poses(world) {
            Some(poses) => poses.buffer.clone(),
            None => upload_poses(gpu, world)?,
        };
        Ok(Self { poses, instances, revision })
    }
}

/// The reference's poses, in the layout of the pose buffer.
fn upload_poses(gpu: &Gpu, world: &mut World) -> Result<wgpu::Buffer> {
    let mut poses = vec![[[0.0; 4]; 2]];
    for (id, state) in world.read_states()?.iter() {
        poses.resize(id.slot() as usize + 1, [[0.0; 4]; 2]);
        poses[id.slot() as usize] = [Vec3::from(state.position).extend(f32::from_bits(1)).into(), state.rotation];
    }
    gpu.guarded(|| filled_buffer(gpu, bytemuck::cast_slice(&poses), wgpu::BufferUsages::STORAGE))
}
