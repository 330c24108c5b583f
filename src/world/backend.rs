//! The two back ends, where they are asked the same thing.

use crate::cpu::CpuWorld;
use crate::gpu::{GpuWorld, Pending};
use crate::model::{
    Blast, Edit, Edited, EditedJoint, Field, JointEdit, Outcome, RawWorld, Result, Settings, Spawn, Up,
};

#[derive(Debug)]
pub(crate) enum Backend {
    Gpu(Box<GpuWorld>),
    Cpu(Box<CpuWorld>),
}

impl Backend {
    /// Does something that only the GPU needs.
    pub fn on_gpu(&mut self, action: impl FnOnce(&mut GpuWorld) -> Result<()>) -> Result<()> {
        if let Self::Gpu(world) = self { action(world) } else { Ok(()) }
    }

    /// Takes up what the settings say of materials and of space.
    pub fn configure(&mut self, settings: &Settings) {
        match self {
            Self::Gpu(world) => world.configure(settings),
            Self::Cpu(world) => world.configure(settings),
        }
    }

    /// Tells of a body that comes, or with -1 goes.
    pub fn count(&mut self, edited: Edited<'_>, change: i32) {
        if let Self::Gpu(world) = self {
            world.count(edited, change);
        }
    }

    pub fn count_joint(&mut self, edited: EditedJoint<'_>, change: i32) {
        if let Self::Gpu(world) = self {
            world.count_joint(edited, change);
        }
    }

    pub fn edit(&mut self, edited: Edited<'_>, edit: &Edit) {
        match self {
            Self::Gpu(world) => world.edit(edited, edit),
            Self::Cpu(world) => world.edit(edited, edit),
        }
    }

    pub fn edit_joint(&mut self, edited: EditedJoint<'_>, edit: &JointEdit) {
        match self {
            Self::Gpu(world) => world.edit_joint(edited, edit),
            Self::Cpu(world) => world.edit_joint(edited, edit),
        }
    }

    /// With `None`, wakes every body.
    pub fn blast(&mut self, blast: Option<&Blast>) {
        match self {
            Self::Gpu(world) => world.blast(blast),
            Self::Cpu(world) => world.blast(blast),
        }
    }

    /// Wakes the bodies that a field reaches. A blast also pushes them.
    pub fn disturb(&mut self, field: &Field, up: Up) {
        match self {
            Self::Gpu(world) => world.disturb(field, up),
            Self::Cpu(world) => world.disturb(field, up),
        }
    }

    pub fn raw(&mut self) -> Pending<RawWorld> {
        match self {
            Self::Gpu(world) => world.raw(),
            Self::Cpu(world) => Pending::ready(Ok(world.raw())),
        }
    }

    /// From the next step on, the sensors in these slots, which are in order, remove the dynamic bodies that they
    /// sense.
    pub fn set_sinks(&mut self, sinks: Vec<u32>) {
        match self {
            Self::Gpu(world) => world.set_sinks(sinks),
            Self::Cpu(world) => world.sinks = sinks,
        }
    }

    /// Inserts those of a spawn that have room, which may bring the slots in use up to `slots`. The outcomes tell
    /// which.
    pub fn spawn(&mut self, settings: &Settings, spawn: &Spawn, slots: u64) -> Result<()> {
        match self {
            Self::Gpu(world) => world.spawn(settings, spawn, slots)?,
            Self::Cpu(world) => world.admit(spawn),
        }
        Ok(())
    }

    /// Shows what `take_outcomes` would give.
    pub fn peek_at_outcomes(&self, look: impl FnMut(&Outcome)) {
        match self {
            Self::Gpu(world) => world.peek_at_outcomes(look),
            Self::Cpu(world) => world.outcomes.iter().for_each(look),
        }
    }

    pub fn take_outcomes(&mut self) -> Vec<Outcome> {
        match self {
            Self::Gpu(world) => world.take_outcomes(),
            Self::Cpu(world) => std::mem::take(&mut world.outcomes),
        }
    }
}
