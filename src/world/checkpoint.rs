//! Going back to an earlier moment, with no state leaving the GPU.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Backend, World};
use crate::gpu::GpuCheckpoint;
use crate::model::{Result, validate};

/// A moment that its world can [go back to](World::roll_back), any number of times. Its states stay on the GPU, and it
/// shares shapes and definitions with the world and with other checkpoints.
#[derive(Debug)]
pub struct Checkpoint {
    /// For a world on the GPU, it has an empty reference in that one's place.
    world: Box<World>,
    on_gpu: Option<GpuCheckpoint>,
}

impl Checkpoint {
    /// The number of steps that had been taken.
    pub fn step(&self) -> u64 {
        self.on_gpu.as_ref().map_or(self.world.steps(), |on_gpu| on_gpu.steps)
    }
}

impl World {
    /// Keeps all that [`save`](Self::save) would. It waits for the steps so far, so in a browser call
    /// [`wait_async`](Self::wait_async) first.
    ///
    /// ```
    /// # use jostle::*;
    /// # let mut world = World::reference(Settings::default())?;
    /// let ball = world.insert(BodyDefinition::dynamic(Shape::sphere(0.1)))?;
    /// let start = world.checkpoint()?;
    /// for speed in [1.0, 2.0, 3.0] {
    ///     world.roll_back(&start)?;
    ///     world.set_linear_velocity(ball, [speed, 0.0, 0.0])?;
    ///     world.step()?;
    /// }
    /// assert_eq!(world.steps(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        self.wait()?;
        self.take_back_inputs();
        let on_gpu = match &mut self.backend {
            Backend::Gpu(world) => Some(world.checkpoint()?),
            Backend::Cpu(_) => None,
        };
        Ok(Checkpoint { world: Box::new(self.copy_on_host()), on_gpu })
    }

    /// Undoes every step and change since a checkpoint of this world, or redoes them up to a later one. The same inputs
    /// then give the same bits, and the same ids. Events that have not been taken stay. It waits as
    /// [`checkpoint`](Self::checkpoint) does.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if !Arc::ptr_eq(&self.identity, &checkpoint.world.identity) {
            return Err(validate::invalid("checkpoint", "is of another world"));
        }
        self.wait()?;
        let mut later = std::mem::replace(self, checkpoint.world.copy_on_host());
        self.bodies.succeed(&later.bodies);
        (self.event_log.events, self.meters, self.run) = (later.event_log.events, later.meters, later.run);
        if let (Backend::Gpu(world), Some(on_gpu)) = (&mut later.backend, &checkpoint.on_gpu) {
            world.roll_back(on_gpu);
            self.backend = later.backend;
        }
        Ok(())
    }

    /// Of a world that has no step in flight.
    fn copy_on_host(&self) -> Self {
        Self {
            backend: Backend::Cpu(match &self.backend {
                Backend::Cpu(world) => world.clone(),
                Backend::Gpu(_) => Box::default(),
            }),
            identity: Arc::clone(&self.identity),
            settings: self.settings.clone(),
            bodies: self.bodies.clone(),
            joints: self.joints.clone(),
            attached: self.attached.clone(),
            followers: self.followers.clone(),
            serials: self.serials.clone(),
            next_serial: self.next_serial,
            inputs: self.inputs.clone(),
            sent: VecDeque::new(),
            movers: self.movers.clone(),
            wall_maps: self.wall_maps.clone(),
            fields: self.fields.clone(),
            members: self.members.clone(),
            event_log: self.event_log.without_events(),
            emission: self.emission.at_rest(),
            meters: Vec::new(),
            overlap_watch: self.overlap_watch,
            epoch: self.epoch,
            note: self.note.clone(),
            run: None,
            characters: self.characters.clone(),
        }
    }
}
