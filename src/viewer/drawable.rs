//! What the renderer needs of a world. It can cross to another thread, which the world need not.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::instances::Instances;
use super::upload::filled_buffer;
use super::wall_colours::WallColours;
use crate::gpu::{Buffer, Extras, Owned};
use crate::interop::wgpu::BufferUsages;
use crate::world::Backend;
use crate::{BodyStatus, Gpu, Result, World};

#[derive(Clone, Debug)]
pub struct Drawable {
    pub poses: Owned,
    /// By slot: the load and the speed.
    pub readings: Owned,
    /// The contact points, and their number.
    pub marks: (Owned, u32),
    pub instances: Arc<Instances>,
    /// If this is there, it is drawn in place of the bodies.
    pub wall_colours: Option<WallColours>,
    revision: u64,
}

/// Has a world's steps from now on leave what colours, and the overlay of contacts, are drawn from.
pub fn ask_for(world: &mut World, readings: bool, marks: bool) -> Result<()> {
    world.backend.on_gpu(|world| world.set_extras(Extras { loads: readings, marks, ..world.extras() }))
}

impl Drawable {
    /// `earlier` is of the same world, and spares listing its bodies again.
    pub fn of(gpu: &Gpu, world: &mut World, earlier: Option<&Self>, shows_contacts: bool) -> Result<Self> {
        let revision = world.revision();
        let kept = earlier.filter(|earlier| earlier.revision == revision).map(|earlier| Arc::clone(&earlier.instances));
        let instances = kept.unwrap_or_else(|| Arc::new(Instances::of(world)));
        let Some(own) = world.on_gpu() else {
            let ([poses, readings], marks) = (upload_bodies(gpu, world)?, upload_marks(gpu, world, shows_contacts)?);
            return Ok(Self { poses, readings, marks, instances, wall_colours: None, revision });
        };
        let [poses, readings, marks] = [Buffer::Poses, Buffer::Loads, Buffer::Marks].map(|buffer| own.buffer(buffer));
        let count = (own.report().ball_contacts + 4 * own.report().manifolds)
            .min((marks.size() / Buffer::Marks.stride()) as u32);
        Ok(Self { poses, readings, marks: (marks, count), instances, wall_colours: None, revision })
    }
}

/// The reference's poses and readings, in the layout of the GPU's.
fn upload_bodies(gpu: &Gpu, world: &mut World) -> Result<[Owned; 2]> {
    let states = world.read_states().wait()?;
    let slots = states.iter().last().map_or(1, |(id, _)| id.slot() as usize + 1);
    let (mut poses, mut readings) = (vec![[[0.0; 4]; 2]; slots], vec![[0.0f32; 4]; slots]);
    if let Backend::Cpu(reference) = &world.backend {
        for (reading, substeps) in readings.iter_mut().zip(reference.substeps()) {
            reading[2] = substeps as f32 / world.settings().substeps() as f32;
        }
        for contact in reference.raw().contacts {
            for slot in contact.slots.into_iter().filter(|&slot| (slot as usize) < slots) {
                readings[slot as usize][0] += DVec3::from(contact.force).length() as f32;
            }
        }
    }
    for (id, state) in states.iter() {
        let (slot, status) = (id.slot() as usize, if state.status == BodyStatus::Asleep { 2 } else { 1 });
        poses[slot] = [Vec3::from(state.position).extend(f32::from_bits(status)).into(), state.rotation];
        readings[slot][0] /= (9.81 * world.definition(id)?.mass()) as f32;
        readings[slot][1] = Vec3::from(state.linear_velocity).length();
    }
    gpu.guarded(|| {
        [bytemuck::cast_slice(&poses), bytemuck::cast_slice(&readings)]
            .map(|bytes| filled_buffer(gpu, bytes, BufferUsages::STORAGE))
    })
}

fn upload_marks(gpu: &Gpu, world: &mut World, shows_contacts: bool) -> Result<(Owned, u32)> {
    let mut marks = vec![[Vec3::ZERO; 2]];
    for contact in if shows_contacts { world.read_contacts().wait()? } else { Vec::new() } {
        let state = world.read_state(contact.bodies[0]).wait()?;
        let shape = world.definition(contact.bodies[0])?.shape();
        let centre =
            Vec3::from(state.position) + glam::Quat::from_array(state.rotation) * Vec3::from(shape.centre_of_mass());
        marks.extend(
            contact
                .points
                .iter()
                .map(|point| [centre + Vec3::from(point.arm), Vec3::from(contact.normal) * shape.least_half_size()]),
        );
    }
    gpu.guarded(|| (filled_buffer(gpu, bytemuck::cast_slice(&marks), BufferUsages::VERTEX), marks.len() as u32))
}
