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
        let moving = self.movers_in_next_step();
        let edited = |&id: &BodyId| Some(Edited { id, definition: self.bodies.get(id.slot, id.generation)? });
        let arrived = self.orders.arrived.iter().filter_map(&edited);
        let settings = self.settings.clone().with_time_step(self.settings.time_step() / f64::from(count));
        let parts = (0..count).map(|index| StepPart { index, count });
        // A motion gives its body a target for each part.
        let targets = |part: StepPart| {
            let (time_step, edited) = (settings.time_step(), &edited);
            moving.iter().filter_map(move |(id, since)| {
                let (edited, time) = (edited(id)?, since + f64::from(part.index + 1) * time_step);
                Some((edited, Edit::Target(edited.definition.pose_at(time), time_step)))
            })
        };
        match &mut self.backend {
            Backend::Gpu(world) => {
                world.stop(arrived);
                for part in parts {
                    if part.index > 0 {
                        between_parts(world)?;
                    }
                    targets(part).for_each(|(edited, target)| world.edit(edited, &target));
                    world.queue_step(&settings, &self.orders.pushes, part);
                }
            }
            Backend::Cpu(world) => {
                arrived.for_each(|edited| world.edit(edited, &Edit::Stop));
                for part in parts {
                    targets(part).for_each(|(edited, target)| world.edit(edited, &target));
                    world.step(&settings, &self.orders.pushes, part)?;
                }
            }
        }
        let next = Orders { arrived: self.orders.aiming.clone(), ..Orders::default() };
        self.sent.push_back(Sent { start, orders: std::mem::replace(&mut self.orders, next) });
        Ok(())
    }

    /// The bodies whose motion acts in the next step, each with the time that it has run for, s. They count as aiming.
    fn movers_in_next_step(&mut self) -> Vec<(BodyId, f64)> {
        let (now, time_step) = (self.time(), self.settings.time_step());
        let acts = |&(id, since): &(BodyId, f64)| {
            let phases = self.definition(id).map_or(&[][..], |body| body.motion());
            phases.iter().any(|phase| phase.acts_within([since, since + time_step]))
        };
        let moving: Vec<_> = self.movers.iter().map(|(&id, start)| (id, now - start)).filter(acts).collect();
        for (id, _) in &moving {
            self.orders.arrived.remove(id);
            self.orders.aiming.insert(*id);
        }
        moving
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
