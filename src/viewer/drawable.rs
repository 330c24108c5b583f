//! What the renderer needs of a world. It can cross to another thread, which the world need not.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::instances::Instances;
use super::upload::{List, filled_buffer};
use super::wall_colours::WallColours;
use crate::gpu::{Buffer, Extras, Owned};
use crate::interop::wgpu::BufferUsages;
use crate::platform::waiting::in_place;
use crate::world::Backend;
use crate::{BodyStatus, Gpu, Result, Snapshot, World};

#[derive(Clone, Debug)]
pub struct Drawable {
    pub poses: Owned,
    /// By slot: the load, the speed and the effort.
    pub readings: Owned,
    /// The contact points.
    pub marks: List,
    pub instances: Arc<Instances>,
    /// If this is there, it is drawn in place of the bodies.
    pub wall_colours: Option<WallColours>,
}

/// Has a world's steps from now on leave what colours, and the overlay of contacts, are drawn from.
pub fn ask_for(world: &mut World, readings: bool, marks: bool) -> Result<()> {
    world.backend.on_gpu(|world| world.set_extras(Extras { loads: readings, marks, ..world.extras() }))
}

impl Drawable {
    pub fn of(gpu: &Gpu, world: &mut World, instances: Arc<Instances>, shows_contacts: bool) -> Result<Self> {
        let Some(own) = world.on_gpu() else {
            let states = world.read_states().wait()?;
            let (poses, readings) = (upload_poses(gpu, &states)?, in_place(upload_readings(gpu, world, &states))?);
            let marks = if shows_contacts { in_place(marks_of(world, &states))? } else { Vec::new() };
            return Ok(Self { poses, readings, marks: upload_marks(gpu, marks)?, instances, wall_colours: None });
        };
        let [poses, readings, buffer] = [Buffer::Poses, Buffer::Loads, Buffer::Marks].map(|buffer| own.buffer(buffer));
        let count = (own.report().ball_contacts + 4 * own.report().manifolds)
            .min((buffer.size() / Buffer::Marks.stride()) as u32);
        Ok(Self { poses, readings, marks: List { buffer, count }, instances, wall_colours: None })
    }

    /// Works these out on the host, for a world whose last step did not leave them.
    pub async fn fill_in(&mut self, gpu: &Gpu, world: &mut World, readings: bool, marks: bool) -> Result<()> {
        if world.gpu().is_none() || !(readings || marks) {
            return Ok(());
        }
        let states = world.read_states().await?;
        if readings {
            self.readings = upload_readings(gpu, world, &states).await?;
        }
        if marks {
            self.marks = upload_marks(gpu, marks_of(world, &states).await?)?;
        }
        Ok(())
    }
}

fn slots_in(states: &Snapshot) -> usize {
    states.iter().last().map_or(1, |(id, _)| id.slot() as usize + 1)
}

/// In the layout of the GPU's.
fn upload_poses(gpu: &Gpu, states: &Snapshot) -> Result<Owned> {
    let mut poses = vec![[[0.0; 4]; 2]; slots_in(states)];
    for (id, state) in states.iter() {
        let status = if state.status == BodyStatus::Asleep { 2 } else { 1 };
        poses[id.slot() as usize] = [Vec3::from(state.position).extend(f32::from_bits(status)).into(), state.rotation];
    }
    gpu.guarded(|| filled_buffer(gpu, bytemuck::cast_slice(&poses), BufferUsages::STORAGE))
}

async fn upload_readings(gpu: &Gpu, world: &mut World, states: &Snapshot) -> Result<Owned> {
    let mut readings = vec![[0.0f32; 4]; slots_in(states)];
    if let Backend::Cpu(reference) = &world.backend {
        for (reading, substeps) in readings.iter_mut().zip(reference.substeps()) {
            reading[2] = substeps as f32 / world.settings().substeps() as f32;
        }
    }
    for contact in world.backend.raw().await?.contacts {
        for slot in contact.slots {
            let force = glam::DVec3::from(contact.force).length() as f32;
            readings.get_mut(slot as usize).into_iter().for_each(|reading| reading[0] += force);
        }
    }
    for (id, state) in states.iter() {
        let reading = &mut readings[id.slot() as usize];
        reading[0] /= (9.81 * world.definition(id)?.mass()) as f32;
        reading[1] = Vec3::from(state.linear_velocity).length();
    }
    gpu.guarded(|| filled_buffer(gpu, bytemuck::cast_slice(&readings), BufferUsages::STORAGE))
}

/// Each point, and its normal at the first body's size.
async fn marks_of(world: &mut World, states: &Snapshot) -> Result<Vec<[Vec3; 2]>> {
    let mut marks = Vec::new();
    for contact in world.read_contacts().await? {
        let state = states.get(contact.bodies[0])?;
        let shape = world.definition(contact.bodies[0])?.shape();
        let centre = Vec3::from(state.position) + Quat::from_array(state.rotation) * Vec3::from(shape.centre_of_mass());
        let normal = Vec3::from(contact.normal) * shape.least_half_size();
        marks.extend(contact.points.iter().map(|point| [centre + Vec3::from(point.arm), normal]));
    }
    Ok(marks)
}

fn upload_marks(gpu: &Gpu, mut marks: Vec<[Vec3; 2]>) -> Result<List> {
    // An empty buffer cannot be bound.
    marks.push([Vec3::ZERO; 2]);
    List::of_vertices(gpu, &marks)
}
