//! The world: the one face of both back ends.

mod slots;
mod snapshot;

pub use snapshot::Snapshot;

use crate::cpu::CpuWorld;
use crate::gpu::{Gpu, GpuWorld};
use crate::model::{BodyDefinition, BodyId, Contact, ContactSummary, Edit, Result, Settings, StepReport, validate};
use crate::trace::Trace;
use slots::Slots;

#[derive(Debug)]
pub(crate) enum Backend {
    Gpu(Box<GpuWorld>),
    Cpu(CpuWorld),
}

/// Bodies, and the solver that moves them.
///
/// On the GPU, [`step`](Self::step) queues work and returns. An error in that work is returned once, by whichever call
/// first learns of it, and the world is then at its last complete step.
#[derive(Debug)]
pub struct World {
    pub(crate) backend: Backend,
    settings: Settings,
    slots: Slots,
}

impl World {
    /// The most bodies in any world. A device's buffers may hold fewer: 1,677,721 at WebGPU's default limits.
    pub const MAX_BODIES: usize = 1 << 24;

    /// An empty world on a GPU.
    pub fn new(gpu: &Gpu, settings: Settings) -> Result<Self> {
        settings.validate()?;
        Ok(Self { backend: Backend::Gpu(Box::new(GpuWorld::new(gpu, &settings)?)), settings, slots: Slots::default() })
    }

    /// An empty world on the reference solver, which runs the same method in `f64` on one CPU thread.
    pub fn reference(settings: Settings) -> Result<Self> {
        settings.validate()?;
        Ok(Self { backend: Backend::Cpu(CpuWorld::default()), settings, slots: Slots::default() })
    }

    /// The GPU that the world runs on, or `None` for the reference.
    pub fn gpu(&self) -> Option<&Gpu> {
        match &self.backend {
            Backend::Gpu(world) => Some(world.gpu()),
            Backend::Cpu(_) => None,
        }
    }

    /// The present settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Adds a body.
    pub fn insert(&mut self, definition: BodyDefinition) -> Result<BodyId> {
        Ok(self.insert_batch([definition])?[0])
    }

    /// Adds bodies, all of them or, if one is invalid, none.
    pub fn insert_batch(&mut self, definitions: impl IntoIterator<Item = BodyDefinition>) -> Result<Vec<BodyId>> {
        let room = Self::MAX_BODIES - self.len();
        let definitions: Vec<_> = definitions.into_iter().take(room + 1).collect();
        if definitions.len() > room {
            return Err(validate::invalid("bodies", format!("must number at most {}", Self::MAX_BODIES)));
        }
        definitions.iter().try_for_each(BodyDefinition::validate)?;
        if let Backend::Gpu(world) = &mut self.backend {
            world.reserve(self.slots.end_after(definitions.len()))?;
        }
        let insert = |definition: BodyDefinition| {
            let id = self.slots.insert(definition.clone());
            self.backend.edit(id.slot, &Edit::Insert(&definition));
            id
        };
        Ok(definitions.into_iter().map(insert).collect())
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A number that changes whenever a body comes or goes, which tells a renderer when to list the bodies again.
    pub fn revision(&self) -> u64 {
        self.slots.revision
    }

    /// What a body was made from. Its pose and velocities there are those that it started with.
    pub fn definition(&self, id: BodyId) -> Result<&BodyDefinition> {
        self.slots.get(id)
    }

    /// Every body and its [definition](Self::definition), in the order of their slots.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &BodyDefinition)> {
        self.slots.iter()
    }

    /// Compiles the kernels and makes the buffers that the present bodies need, which the first step would otherwise
    /// do. It waits for the GPU.
    pub fn prepare(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Gpu(world) => world.prepare(&self.settings),
            Backend::Cpu(_) => Ok(()),
        }
    }

    /// Advances by one time step. It waits for the GPU only if that has fallen eight steps behind.
    pub fn step(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Gpu(world) => world.step(&self.settings),
            Backend::Cpu(world) => world.step(&self.settings),
        }
    }

    /// Waits until every edit and step so far is complete.
    pub fn wait(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Gpu(world) => world.wait(),
            Backend::Cpu(_) => Ok(()),
        }
    }

    /// The number of steps taken or queued. An error takes back those that could not be done.
    pub fn steps(&self) -> u64 {
        match &self.backend {
            Backend::Gpu(world) => world.steps(),
            Backend::Cpu(world) => world.steps,
        }
    }

    /// The state of every body, after every step so far. It waits for the GPU.
    pub fn read_states(&mut self) -> Result<Snapshot> {
        let states = match &mut self.backend {
            Backend::Gpu(world) => world.states()?,
            Backend::Cpu(world) => world.states(),
        };
        Ok(Snapshot { states: self.slots.iter().map(|(id, _)| (id, states[id.slot as usize])).collect() })
    }

    /// Every pair that touches now, or is within 2% of the smaller body's size of it. It waits for the GPU.
    pub fn read_contacts(&mut self) -> Result<Vec<Contact>> {
        let contacts = self.trace(false)?.contacts.into_iter().map(|contact| Contact {
            bodies: contact.slots.map(|slot| self.slots.id(slot)),
            normal: contact.normal,
            points: contact.points,
        });
        Ok(contacts.collect())
    }

    /// How many pairs touch now, and how deeply. It waits for the GPU.
    pub fn read_contact_summary(&mut self) -> Result<ContactSummary> {
        match &mut self.backend {
            Backend::Gpu(world) => world.contact_summary(&self.settings),
            Backend::Cpu(world) => world.contact_summary(),
        }
    }

    /// What the last step that is known to be complete did.
    pub fn report(&self) -> &StepReport {
        match &self.backend {
            Backend::Gpu(world) => world.report(),
            Backend::Cpu(world) => &world.report,
        }
    }

    /// Times each kernel of the steps from now on, for the [report](Self::report). It slows them a little.
    pub fn set_profiling(&mut self, is_on: bool) -> Result<()> {
        match &mut self.backend {
            Backend::Gpu(world) => world.set_profiling(is_on),
            Backend::Cpu(_) => Ok(()),
        }
    }

    /// The bytes of GPU memory in the world's buffers.
    pub fn gpu_bytes(&self) -> u64 {
        match &self.backend {
            Backend::Gpu(world) => world.bytes(),
            Backend::Cpu(_) => 0,
        }
    }

    /// The pairs and contacts of the present instant, or with `looks_ahead` those that the next step would use.
    pub(crate) fn trace(&mut self, looks_ahead: bool) -> Result<Trace> {
        match &mut self.backend {
            Backend::Gpu(world) => world.trace(&self.settings, looks_ahead),
            Backend::Cpu(world) => world.trace(looks_ahead.then_some(&self.settings)),
        }
    }
}

impl Backend {
    fn edit(&mut self, slot: u32, edit: &Edit<'_>) {
        match self {
            Self::Gpu(world) => world.edit(slot, edit),
            Self::Cpu(world) => world.edit(slot, edit),
        }
    }
}
