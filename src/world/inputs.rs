//! Forces and targets, which last for one step. They are kept until that step is complete, as the GPU may yet refuse
//! it.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use super::backend::Backend;
use crate::gpu::GpuWorld;
use crate::model::{BodyId, CollisionStep, Edit, Edited, Push, Result};

#[derive(Clone, Debug, Default)]
pub(super) struct StepInputs {
    /// By slot.
    pub pushes: BTreeMap<u32, Push>,
    /// The bodies that have a target or a velocity for the step alone, and those that had one for the step before and now stop.
    pub aiming: BTreeSet<BodyId>,
    pub arrived: BTreeSet<BodyId>,
}

/// A step that the GPU has been given.
#[derive(Debug)]
pub(super) struct Sent {
    /// The number of steps before it, and the time that they cover, s.
    pub start: (u64, f64),
    inputs: StepInputs,
}

impl World {
    /// Takes a step, or on the GPU queues it, with the inputs so far.
    pub(super) fn step_with_inputs(&mut self, between_parts: fn(&mut GpuWorld) -> Result<()>) -> Result<()> {
        self.take_back_inputs();
        self.follow_fields();
        let start = (self.steps(), self.time());
        let moving = self.movers_in_next_step();
        let edited = |&id: &BodyId| Some(Edited { id, definition: self.bodies.get(id.slot, id.generation)? });
        let (arrived, settings) = (self.inputs.arrived.iter().filter_map(&edited), &self.settings);
        let with_count = |&(id, since): &(BodyId, f64)| {
            let edited = edited(&id)?;
            let count = edited.definition.motion_parts([since, since + settings.time_step()]);
            Some((edited, since, count.min(settings.collision_step_cap())))
        };
        let moving: Vec<_> = moving.iter().filter_map(with_count).collect();
        let count = moving.iter().map(|mover| mover.2).max().unwrap_or(1);
        let parts = (0..count).map(|index| CollisionStep { index, count });
        // A motion gives its body a target for each of its own collision steps.
        let targets = |part: CollisionStep| {
            moving.iter().filter(move |mover| mover.2 >= part.fewest()).map(move |&(edited, since, own)| {
                let time_step = settings.time_step() / f64::from(own);
                let time = since + f64::from(part.index * own / count + 1) * time_step;
                (edited, Edit::Target(edited.definition.pose_at(time), time_step, own))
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
                    world.queue_step(settings, &self.inputs.pushes, part);
                }
            }
            Backend::Cpu(world) => {
                arrived.for_each(|edited| world.edit(edited, &Edit::Stop));
                for part in parts {
                    targets(part).for_each(|(edited, target)| world.edit(edited, &target));
                    world.step(settings, &self.inputs.pushes, part)?;
                }
            }
        }
        let next = StepInputs { arrived: self.inputs.aiming.clone(), ..StepInputs::default() };
        self.sent.push_back(Sent { start, inputs: std::mem::replace(&mut self.inputs, next) });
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
            self.inputs.arrived.remove(id);
            self.inputs.aiming.insert(*id);
        }
        moving
    }

    /// Forgets the inputs of steps that are complete. Those of steps that an error took back go to the next.
    pub(super) fn take_back_inputs(&mut self) {
        let steps = self.steps();
        if self.epoch.1 > steps {
            self.epoch = (self.time(), steps);
        }
        let completed = self.on_gpu().map_or(steps, |world| world.completed_steps());
        while self.sent.pop_front_if(|sent| sent.start.0 < completed).is_some() {}
        while let Some(Sent { inputs: lost, .. }) = self.sent.pop_back_if(|sent| sent.start.0 >= steps) {
            lost.pushes.into_iter().for_each(|(slot, push)| self.inputs.pushes.entry(slot).or_default().add(push));
            self.inputs.aiming.extend(lost.aiming);
            self.inputs.arrived = &lost.arrived - &self.inputs.aiming;
        }
    }

    fn all_inputs(&mut self) -> impl Iterator<Item = &mut StepInputs> {
        self.sent.iter_mut().map(|sent| &mut sent.inputs).chain([&mut self.inputs])
    }

    pub(super) fn forget_target(&mut self, id: BodyId) {
        for inputs in self.all_inputs() {
            inputs.aiming.remove(&id);
            inputs.arrived.remove(&id);
        }
    }

    /// Forgets the forces and the target of a body that is removed or reset.
    pub(super) fn forget_inputs(&mut self, id: BodyId) {
        self.all_inputs().for_each(|inputs| _ = inputs.pushes.remove(&id.slot));
        self.forget_target(id);
    }
}
