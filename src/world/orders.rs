//! Forces and targets, which last for one step. They are kept until that step is complete, as the GPU may yet refuse it.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use super::backend::Backend;
use crate::gpu::GpuWorld;
use crate::model::{BodyId, Edit, Edited, Push, Result, StepPart};

#[derive(Debug, Default)]
pub(super) struct Orders {
    /// By slot.
    pub pushes: BTreeMap<u32, Push>,
    /// The kinematic bodies that have a target for the step, and those that had one for the step before and now stop.
    pub aiming: BTreeSet<BodyId>,
    pub arrived: BTreeSet<BodyId>,
}

/// A step that the GPU has been given.
#[derive(Debug)]
pub(super) struct Sent {
    /// The number of steps before it, and the time that they cover, s.
    pub start: (u64, f64),
    orders: Orders,
}

impl World {
    /// Takes a step, or on the GPU queues it, with the orders so far.
    pub(super) fn step_with_orders(
        &mut self,
        count: u32,
        between_parts: fn(&mut GpuWorld) -> Result<()>,
    ) -> Result<()> {
        self.take_back_orders();
        let start = (self.steps(), self.time());
        let edited = |&id: &BodyId| Some(Edited { id, definition: self.bodies.get(id.slot, id.generation)? });
        let arrived = self.orders.arrived.iter().filter_map(edited);
        let settings = self.settings.clone().with_time_step(self.settings.time_step() / f64::from(count));
        let parts = (0..count).map(|index| StepPart { index, count });
        match &mut self.backend {
            Backend::Gpu(world) => {
                world.stop(arrived);
                for part in parts {
                    if part.index > 0 {
                        between_parts(world)?;
                    }
                    world.queue_step(&settings, &self.orders.pushes, part);
                }
            }
            Backend::Cpu(world) => {
                arrived.for_each(|edited| world.edit(edited, &Edit::Stop));
                for part in parts {
                    world.step(&settings, &self.orders.pushes, part)?;
                }
            }
        }
        let next = Orders { arrived: self.orders.aiming.clone(), ..Orders::default() };
        self.sent.push_back(Sent { start, orders: std::mem::replace(&mut self.orders, next) });
        Ok(())
    }

    /// Forgets the orders of steps that are complete. Those of steps that an error took back go to the next.
    pub(super) fn take_back_orders(&mut self) {
        let steps = self.steps();
        if self.epoch.1 > steps {
            self.epoch = (self.time(), steps);
        }
        let completed = self.on_gpu().map_or(steps, |world| world.completed_steps());
        while self.sent.pop_front_if(|sent| sent.start.0 < completed).is_some() {}
        while let Some(Sent { orders: lost, .. }) = self.sent.pop_back_if(|sent| sent.start.0 >= steps) {
            lost.pushes.into_iter().for_each(|(slot, push)| self.orders.pushes.entry(slot).or_default().add(push));
            self.orders.aiming.extend(lost.aiming);
            self.orders.arrived = &lost.arrived - &self.orders.aiming;
        }
    }

    fn all_orders(&mut self) -> impl Iterator<Item = &mut Orders> {
        self.sent.iter_mut().map(|sent| &mut sent.orders).chain([&mut self.orders])
    }

    pub(super) fn forget_target(&mut self, id: BodyId) {
        for orders in self.all_orders() {
            orders.aiming.remove(&id);
            orders.arrived.remove(&id);
        }
    }

    /// Forgets the forces and the target of a body that is removed or reset.
    pub(super) fn forget_orders(&mut self, id: BodyId) {
        self.all_orders().for_each(|orders| _ = orders.pushes.remove(&id.slot));
        self.forget_target(id);
    }
}
