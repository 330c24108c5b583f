use std::collections::HashMap;
use std::path::Path;

use super::removed_walls::{RemovedWall, RemovedWalls};
use super::script::{Action, Arrival, Script, Sink};
use crate::model::Spawn;
use crate::platform::copy_on_write::CopyOnWrite;
use crate::platform::waiting::{IN_BROWSER, in_place, refuse_in_browser};
use crate::saved::damaged;
use crate::scene::RobotLayout;
use crate::scene::warning::Warning;
use crate::world::LoadMeter;
use crate::{BodyDefinition, BodyId, Checkpoint, Event, Gpu, JointId, Result, WallMap, World};

/// A scene in progress: a world, and the removals, starts, stops, emitters and sinks that the scene asks for.
#[derive(Debug)]
pub struct Run {
    /// The world that it runs in. The ids of the scene's bodies are given by [`Scene::id`](crate::scene::Scene::id).
    pub world: World,
    pub(super) script: Script,
    events: Vec<Event>,
    /// The scene's.
    pub(super) warnings: Vec<Warning>,
    /// As `Script::rounds_of_emitters` gives them.
    rounds: Vec<Vec<usize>>,
    /// The index of each sink's body among the sinks, and of each name among the names.
    sinks: HashMap<BodyId, usize>,
    names: HashMap<String, usize>,
    pub(crate) removed_walls: RemovedWalls,
}

/// A moment that its run can [go back to](Run::roll_back).
#[derive(Debug)]
pub struct RunCheckpoint {
    /// The world's.
    pub world: Checkpoint,
    script: Script,
    removed_walls: CopyOnWrite<Vec<RemovedWall>>,
}

impl Run {
    fn of(world: World, script: Script, warnings: Vec<Warning>) -> Self {
        let sinks = (0..)
            .zip(&script.sinks)
            .flat_map(|(index, sink)| sink.bodies.iter().map(move |&id| (BodyId::from_bits(id), index)));
        Self {
            rounds: script.rounds_of_emitters(),
            sinks: sinks.collect(),
            names: script.names.iter().map(|(name, _)| name.clone()).zip(0..).collect(),
            removed_walls: RemovedWalls::default(),
            events: Vec::new(),
            world,
            script,
            warnings,
        }
    }

    pub(in crate::scene) fn new(world: World, mut script: Script, warnings: Vec<Warning>) -> Result<Self> {
        script.order_cues();
        script.arrivals.sort_by(|one, other| one.time.total_cmp(&other.time));
        script.arrivals.reverse();
        script.listed = world.len() as u64;
        let mut run = Self::of(world, script, warnings);
        run.follow_cues().map(|()| run)
    }

    /// Advances by one step. With a sink, or an emitter that is due, it waits for the GPU, so that the world's bodies
    /// and the counts are exact when it returns.
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// Advances by many steps, with the same bits as [`step`](Self::step) would give. Sinks and emitters act on the GPU,
    /// so it waits for them only at the end, and where the scene starts, stops or removes something.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.advance_while(steps, |_| true).map(drop)
    }

    /// As [`advance`](Self::advance), but it stops early once `goes_on` returns false. That is called after each step
    /// with the number so far, which is also the result.
    pub fn advance_while(&mut self, steps: u64, goes_on: impl FnMut(u64) -> bool) -> Result<u64> {
        self.world.backend.on_gpu(|_| refuse_in_browser())?;
        in_place(self.advance_while_async(steps, goes_on))
    }

    /// As [`advance`](Self::advance), [for a browser](crate). Await it to its end: if it is dropped, the run loses count of
    /// its sinks and emitters.
    pub async fn advance_async(&mut self, steps: u64) -> Result<()> {
        self.advance_while_async(steps, |_| true).await.map(drop)
    }

    pub(crate) async fn advance_while_async(&mut self, steps: u64, goes_on: impl FnMut(u64) -> bool) -> Result<u64> {
        self.begin_flow().await?;
        let (outcome, ending) = (self.step_in_flow(steps, goes_on).await, self.end_flow().await);
        outcome.and_then(|done| ending.map(|()| done))
    }

    async fn step_in_flow(&mut self, steps: u64, mut goes_on: impl FnMut(u64) -> bool) -> Result<u64> {
        for done in 1..=steps {
            self.world.step_async().await?;
            if self.script.next_time() < self.cue_time() {
                self.end_flow().await?;
                if IN_BROWSER {
                    // A cue that starts a wall map would wait.
                    self.world.wait_async().await?;
                }
                self.follow_cues()?;
                self.removed_walls.collect().await?;
                self.begin_flow().await?;
            }
            self.emit().await?;
            if !goes_on(done) {
                return Ok(done);
            }
        }
        Ok(steps)
    }

    async fn emit(&mut self) -> Result<()> {
        let Script { emitters, patterns, .. } = &mut self.script;
        for round in &self.rounds {
            let mut spawn = Spawn::default();
            for &index in round {
                if let Some((quota, bodies)) = emitters[index].emit(index, &patterns[index], &self.world)? {
                    spawn.add(index as u32, quota, bodies);
                }
                if spawn.is_full() {
                    self.world.spawn(std::mem::take(&mut spawn)).await?;
                }
            }
            self.world.spawn(spawn).await?;
        }
        Ok(())
    }

    async fn begin_flow(&mut self) -> Result<()> {
        self.world.begin_flow(self.sinks.keys().copied().collect(), self.script.emitters.len()).await
    }

    async fn end_flow(&mut self) -> Result<()> {
        let (flow, outcome) = self.world.end_flow().await;
        let Script { sinks, emitters, .. } = &mut self.script;
        emitters.iter_mut().zip(flow.admitted).for_each(|(emitter, admitted)| emitter.made += admitted);
        for drained in flow.drained {
            sinks[self.sinks[&drained.sink]].add(drained.time, drained.mass);
        }
        outcome?;
        if !sinks.is_empty() {
            self.events.extend(self.world.take_events()?.into_iter().filter(|event| match event {
                Event::SensorEntered { sensor, .. } | Event::SensorLeft { sensor, .. } => {
                    !self.sinks.contains_key(sensor)
                }
                _ => true,
            }));
        }
        Ok(())
    }

    /// Cues before this time are due.
    fn cue_time(&self) -> f64 {
        self.world.time() + 0.5 * self.world.settings().time_step()
    }

    /// Leaves the motors to whoever has taken them over.
    #[cfg(feature = "viewer")]
    pub(crate) fn forget_motor_cues(&mut self) {
        self.script.cues.retain(|cue| !matches!(cue.1, Action::Drive(..)));
    }

    /// Inserts the bodies that are due. If that fails, they stay due.
    fn let_in(&mut self) -> Result<()> {
        self.script.cues.reverse();
        let mut outcome = Ok(());
        while outcome.is_ok() && self.script.arrivals.last().is_some_and(|arrival| arrival.time < self.cue_time()) {
            outcome = self.let_in_next();
        }
        self.script.order_cues();
        outcome
    }

    fn let_in_next(&mut self) -> Result<()> {
        let script = &mut self.script;
        let Some(arrival @ &Arrival { remove_at, wall_map_from, .. }) = script.arrivals.last() else { return Ok(()) };
        let group = arrival.name.as_ref().and_then(|name| self.names.get(name)).copied();
        // A log that is already open must see its first step.
        let is_logged = group.is_some() && LoadMeter::is_any_in(&self.world);
        let measured = |body: &BodyDefinition| body.clone().with_contact_force(body.has_contact_force() || is_logged);
        let ids = self.world.insert_batch(arrival.bodies.iter().map(measured))?;
        script.arrivals.pop();
        for id in ids {
            script.add_fate(id.to_bits(), remove_at, wall_map_from);
            if let Some(group) = group {
                script.names[group].1.push(id.to_bits());
                LoadMeter::include(&self.world, group, id);
            }
        }
        Ok(())
    }

    /// Each cue is followed at the step nearest to its time.
    fn follow_cues(&mut self) -> Result<()> {
        self.let_in()?;
        let (now, world) = (self.cue_time(), &mut self.world);
        while let Some((_, action)) = self.script.cues.pop_if(|cue| cue.0 < now) {
            let id = BodyId::from_bits;
            let outcome = match action {
                Action::Remove(body) => self.removed_walls.keep(world, id(body)).and_then(|()| world.remove(id(body))),
                Action::Move(body, linear, angular) => {
                    world.set_linear_velocity(id(body), linear).and(world.set_angular_velocity(id(body), angular))
                }
                Action::Convey(body, velocity) => world.modify(id(body), |body| body.with_surface_velocity(velocity)),
                Action::Drive(joint, speed, force) => {
                    world.modify_joint(JointId::from_bits(joint), |joint| joint.with_motor(speed, force))
                }
                Action::Map(body) => world.start_wall_map(id(body)),
                Action::Aim(joint, target) => world.set_joint_target(JointId::from_bits(joint), target),
            };
            // What a cue is for may have gone already.
            outcome.or_else(|error| {
                if let crate::Error::UnknownBody(_) | crate::Error::UnknownJoint(_) = error {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
        }
        Ok(())
    }

    /// As [`World::take_events`], which a run with sinks has already called; the sinks' own events are left out.
    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        self.events.extend(self.world.take_events()?);
        Ok(std::mem::take(&mut self.events))
    }

    /// A body's number in the output: its index in [`Scene::bodies`](crate::scene::Scene::bodies), and for those that are emitted or
    /// inserted later, the numbers after those. No other body ever has it. For one of those later bodies it is
    /// `u64::MAX` once it has been removed and its slot has passed to another.
    pub fn number(&self, id: BodyId) -> u64 {
        let index = Some(id.to_bits()).filter(|&bits| bits < self.script.listed);
        self.world.serial_number(id).or(index).unwrap_or(u64::MAX)
    }

    /// The index of the scene file's entry that made a body, if one did.
    pub fn entry(&self, id: BodyId) -> Option<usize> {
        Some(self.world.definition(id).ok()?.entry.0? as usize)
    }

    /// The name of the entry that made a body. A resumed run has only [`names`](Self::names).
    pub(crate) fn entry_name(&self, id: BodyId) -> Option<&str> {
        self.script.entry_names.get(self.entry(id)?)?.as_deref()
    }

    /// A mesh and its [wall map](World::start_wall_map) as they were when the scene's `remove_at` took it out. They are
    /// not saved with the run.
    pub fn removed_wall_map(&self, id: BodyId) -> Option<(&BodyDefinition, &WallMap)> {
        self.removed_walls.walls.iter().find(|wall| wall.id == id).map(|wall| (&wall.body, &wall.map))
    }

    /// The number of bodies emitted so far.
    pub fn emitted(&self) -> u64 {
        self.script.emitters.iter().map(|emitter| emitter.made).sum()
    }

    /// The sinks, in the scene's order.
    pub fn sinks(&self) -> impl Iterator<Item = Sink> {
        self.script.sinks.iter().cloned().map(Sink)
    }

    /// Each name in the scene, and its bodies, but for those of sinks, fills and emitters. Some may have been removed.
    pub fn names(&self) -> impl Iterator<Item = (&str, Vec<BodyId>)> {
        self.script
            .names
            .iter()
            .map(|(name, bodies)| (name.as_str(), bodies.iter().copied().map(BodyId::from_bits).collect()))
    }

    /// The scene's [robots](crate::scene::Scene::robots).
    pub fn robots(&self) -> &[RobotLayout] {
        &self.script.robots
    }

    /// Makes a [checkpoint](World::checkpoint) of the world, with what the scene has still to do.
    pub fn checkpoint(&mut self) -> Result<RunCheckpoint> {
        let (script, removed_walls) = (self.script.clone(), self.removed_walls.walls.clone());
        Ok(RunCheckpoint { world: self.world.checkpoint()?, script, removed_walls })
    }

    /// [Rolls back](World::roll_back) the world, and the scene's cues, emitters and sinks with it.
    pub fn roll_back(&mut self, checkpoint: &RunCheckpoint) -> Result<()> {
        self.world.roll_back(&checkpoint.world)?;
        (self.script, self.removed_walls.walls) = (checkpoint.script.clone(), checkpoint.removed_walls.clone());
        Ok(())
    }

    /// [Saves](World::save) the world, with what the scene has still to do.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.world.run = Some(self.script.saved());
        self.world.save(path)
    }

    /// What [`save`](Self::save) would write. It waits for the GPU.
    pub fn to_bytes(&mut self) -> Result<Vec<u8>> {
        in_place(self.to_bytes_async())
    }

    /// As [`to_bytes`](Self::to_bytes), [for a browser](crate).
    pub async fn to_bytes_async(&mut self) -> Result<Vec<u8>> {
        self.world.run = Some(self.script.saved());
        self.world.to_bytes_async().await
    }

    /// [Resumes](World::resume) a saved run, or any saved world.
    pub fn resume(gpu: Option<&Gpu>, path: impl AsRef<Path>) -> Result<Self> {
        Self::going_on(World::resume(gpu, path)?)
    }

    /// As [`resume`](Self::resume), from memory.
    pub fn from_bytes(gpu: Option<&Gpu>, bytes: &[u8]) -> Result<Self> {
        Self::going_on(World::from_bytes(gpu, bytes)?)
    }

    fn going_on(world: World) -> Result<Self> {
        // A world that no run saved has nothing more to do.
        let script = world
            .run
            .clone()
            .map(|run| Script::from_saved(run, world.settings()))
            .transpose()
            .map_err(damaged)?
            .unwrap_or_default();
        Ok(Self::of(world, script, Vec::new()))
    }
}
