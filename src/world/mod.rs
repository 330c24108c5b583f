//! The world: the one face of both back ends.

mod backend;
mod bodies;
mod changes;
mod checkpoint;
mod clock;
mod contact_loads;
mod couplings;
mod effort;
mod emitters;
mod events;
mod fields;
mod hits;
mod inputs;
mod joints;
mod loads;
mod placing;
mod queries;
mod reading;
mod redefine;
mod saving;
mod slots;
mod snapshot;
mod wall_maps;

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, Weak};

pub(crate) use backend::Backend;
pub use checkpoint::Checkpoint;
pub use clock::StepClock;
#[cfg(feature = "scene")]
pub(crate) use loads::LoadMeter;
use slots::Slots;
pub use snapshot::Snapshot;

use crate::gpu::{Gpu, GpuWorld};
use crate::model::effort::OverlapWatch;
use crate::model::{BodyDefinition, BodyId, Field, JointDefinition, JointId, Result, Settings, StepReport};
use crate::platform::copy_on_write::CopyOnWrite;
use crate::platform::waiting::{in_place, refuse_in_browser};

/// Bodies and joints, and the solver that moves them.
///
/// On the GPU, steps and changes are queued and take effect in the order given. Only the calls that say so wait for
/// them. An error in queued work is returned once, by whichever call first learns of it. The world is then at its last
/// complete step, with every change that was asked for. The forces and targets of the steps that were not done all go
/// to the next.
#[derive(Debug)]
pub struct World {
    pub(crate) backend: Backend,
    /// Its checkpoints share this.
    identity: Arc<()>,
    settings: Settings,
    bodies: Slots<BodyDefinition>,
    joints: Slots<JointDefinition>,
    /// Each joint, under each of its bodies' slots.
    attached: CopyOnWrite<BTreeSet<(u32, JointId)>>,
    /// Each leader of a coupling, with the joint that follows it.
    followers: CopyOnWrite<BTreeSet<(JointId, JointId)>>,
    /// By slot: the serial number of the last body to have it.
    serials: CopyOnWrite<Vec<u64>>,
    next_serial: u64,
    /// For the next step, and for those that may be unfinished.
    inputs: inputs::StepInputs,
    sent: VecDeque<inputs::Sent>,
    /// The bodies that have a motion, and those that have a wall map, each with the time that it counts from, s.
    movers: BTreeMap<BodyId, f64>,
    wall_maps: BTreeMap<BodyId, f64>,
    fields: Vec<Field>,
    /// The bodies of each numbered world, once that has been asked for.
    members: Option<CopyOnWrite<HashMap<u32, BTreeSet<BodyId>>>>,
    event_log: events::EventLog,
    emission: emitters::Emission,
    /// Those that are still held by somebody.
    meters: Vec<Weak<loads::LoadMeter>>,
    overlap_watch: OverlapWatch,
    /// The time, and the number of steps, when the time step was last set.
    epoch: (f64, u64),
    note: Vec<u8>,
    /// What a scene has still to do. The world only keeps it, and saves it.
    pub(crate) run: Option<crate::saved::newest::Run>,
    /// Likewise, what each character needs besides its body.
    pub(crate) characters: BTreeMap<BodyId, crate::saved::newest::Character>,
}

impl World {
    /// The most bodies in any world. A device's buffers may hold fewer: 1,398,101 at WebGPU's default limits.
    pub const MAX_BODIES: usize = 1 << 24;

    /// An empty world on the reference solver, which runs the same method in `f64` on one CPU thread.
    pub fn reference(settings: Settings) -> Result<Self> {
        Self::new(None, settings)
    }

    /// An empty world on a GPU, or with `None` on the [reference](Self::reference).
    pub fn new<'a>(gpu: impl Into<Option<&'a Gpu>>, settings: Settings) -> Result<Self> {
        settings.validate()?;
        let mut backend = match gpu.into() {
            Some(gpu) => Backend::Gpu(Box::new(GpuWorld::new(gpu, &settings)?)),
            None => Backend::Cpu(Box::default()),
        };
        backend.configure(&settings);
        Ok(Self {
            backend,
            identity: Arc::default(),
            settings,
            bodies: Slots::default(),
            joints: Slots::default(),
            attached: CopyOnWrite::default(),
            followers: CopyOnWrite::default(),
            serials: CopyOnWrite::default(),
            next_serial: 0,
            inputs: Default::default(),
            sent: VecDeque::new(),
            movers: BTreeMap::new(),
            wall_maps: BTreeMap::new(),
            fields: Vec::new(),
            members: None,
            event_log: Default::default(),
            emission: Default::default(),
            meters: Vec::new(),
            overlap_watch: OverlapWatch::default(),
            epoch: (0.0, 0),
            note: Vec::new(),
            run: None,
            characters: BTreeMap::new(),
        })
    }

    pub(crate) fn on_gpu(&self) -> Option<&GpuWorld> {
        if let Backend::Gpu(world) = &self.backend { Some(world) } else { None }
    }

    /// The GPU that the world runs on, or `None` for the reference.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.on_gpu().map(GpuWorld::gpu)
    }

    /// The present settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings from the next step on. A change of gravity, of pairs of materials or of periodic sides
    /// wakes every body.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        let (old, periods) = (&self.settings, settings.periods());
        if periods != old.periods() {
            self.bodies().try_for_each(|(_, body)| periods.admit(body))?;
        }
        if (settings.gravity(), settings.pairs(), periods) != (old.gravity(), old.pairs(), old.periods()) {
            self.backend.configure(&settings);
            self.backend.blast(None);
        }
        if settings.sleep() && !self.settings.sleep() {
            self.wake_pushed();
        }
        if settings.time_step() != self.settings.time_step() {
            self.epoch = (self.time(), self.steps());
        }
        self.settings = settings;
        Ok(())
    }

    /// Compiles the kernels and makes the buffers that the present bodies need, which the first step would otherwise
    /// do. It waits for the GPU.
    pub fn prepare(&mut self) -> Result<()> {
        self.backend.on_gpu(|_| refuse_in_browser())?;
        in_place(self.prepare_async(|_, _| ()))
    }

    /// As [`prepare`](Self::prepare), [for a browser](crate). Before it compiles a kernel, it gives `progress` the number
    /// done and the number in all.
    pub async fn prepare_async(&mut self, progress: impl FnMut(usize, usize)) -> Result<()> {
        let Backend::Gpu(world) = &mut self.backend else { return Ok(()) };
        world.gpu().compile(&world.kernels(&self.settings), progress).await?;
        world.rehearse(&self.settings);
        world.wait_async().await
    }

    /// Advances by one time step. It waits for the GPU only if that has more than eight jobs unfinished. A step is a
    /// job, and so is a question or a batch of changes.
    pub fn step(&mut self) -> Result<()> {
        self.backend.on_gpu(GpuWorld::admit_step)?;
        self.queue_step(GpuWorld::keep_pace)?;
        self.backend.on_gpu(GpuWorld::keep_pace)
    }

    /// As [`step`](Self::step), [for a browser](crate).
    pub async fn step_async(&mut self) -> Result<()> {
        if let Backend::Gpu(world) = &mut self.backend {
            world.await_turn().await?;
        }
        self.step()
    }

    /// On the GPU, it calls `between_parts`, and leaves the last part to be submitted.
    pub(crate) fn queue_step(&mut self, between_parts: fn(&mut GpuWorld) -> Result<()>) -> Result<()> {
        self.backend.on_gpu(GpuWorld::collect)?;
        self.take_in_outcomes();
        self.step_with_inputs(between_parts)
    }

    /// Waits until every change and step so far is complete.
    pub fn wait(&mut self) -> Result<()> {
        self.backend.on_gpu(GpuWorld::wait)?;
        self.take_in_outcomes();
        Ok(())
    }

    /// As [`wait`](Self::wait), [for a browser](crate).
    pub async fn wait_async(&mut self) -> Result<()> {
        if let Backend::Gpu(world) = &mut self.backend {
            world.wait_async().await?;
        }
        self.take_in_outcomes();
        Ok(())
    }

    /// The number of steps taken or queued. An error takes back those that could not be done.
    pub fn steps(&self) -> u64 {
        match &self.backend {
            Backend::Gpu(world) => world.steps(),
            Backend::Cpu(world) => world.steps,
        }
    }

    /// The time that those steps cover, s.
    pub fn time(&self) -> f64 {
        let steps = self.steps();
        // An error may have taken the world back to before the time step was last set.
        let lost = self.sent.iter().find(|sent| sent.start.0 == steps && steps < self.epoch.1);
        let since = steps as f64 - self.epoch.1 as f64;
        lost.map_or(self.epoch.0 + since * self.settings.time_step(), |sent| sent.start.1)
    }

    /// What the last step that is known to be complete did.
    pub fn report(&self) -> StepReport {
        match &self.backend {
            Backend::Gpu(world) => world.report(),
            Backend::Cpu(world) => world.report.clone(),
        }
    }

    /// Times each kernel of the steps from now on, for the [report](Self::report). It slows them a little.
    pub fn set_profiling(&mut self, is_on: bool) {
        if let Backend::Gpu(world) = &mut self.backend {
            world.set_profiling(is_on);
        }
    }

    /// The bytes of GPU memory in the world's buffers.
    pub fn gpu_bytes(&self) -> u64 {
        self.on_gpu().map_or(0, GpuWorld::bytes)
    }
}
