use std::path::Path;

use super::error::SceneError;
use super::script::{Action, Script, Sink};
use super::warning::{Warning, WarningKind};
use crate::saved::damaged;
use crate::{BodyId, BodyKind, BodyStatus, Event, Gpu, JointId, Result, Snapshot, World};

/// A scene in progress: a world, and the removals, starts, stops, emitters and sinks that the scene asks for.
#[derive(Debug)]
pub struct Run {
    /// The world that it runs in. The ids of the scene's bodies are given by [`Scene::id`](super::Scene::id).
    pub world: World,
    script: Script,
    events: Vec<Event>,
    /// The scene's.
    warnings: Vec<Warning>,
}

impl Run {
    pub(super) fn new(world: World, mut script: Script, warnings: Vec<Warning>) -> Result<Self> {
        script.cues.sort_by(|one, other| one.0.total_cmp(&other.0));
        script.cues.reverse();
        script.listed = world.len() as u64;
        let mut run = Self { world, script, events: Vec::new(), warnings };
        run.follow_cues().map(|()| run)
    }

    /// Advances by one step. With a sink, or an emitter that is due, it waits for the GPU.
    pub fn step(&mut self) -> Result<()> {
        self.world.step()?;
        self.drain()?;
        self.follow_cues()?;
        let Script { emitters, patterns, .. } = &mut self.script;
        emitters.iter_mut().zip(patterns).try_for_each(|(emitter, pattern)| emitter.emit(pattern, &mut self.world))
    }

    fn drain(&mut self) -> Result<()> {
        if self.script.sinks.is_empty() {
            return Ok(());
        }
        self.world.wait()?;
        for event in self.world.take_events()? {
            let (Event::SensorEntered { sensor, body, .. } | Event::SensorLeft { sensor, body, .. }) = event else {
                self.events.push(event);
                continue;
            };
            let Some(sink) =
                self.script.sinks.iter_mut().find(|sink| sink.bodies.binary_search(&sensor.to_bits()).is_ok())
            else {
                self.events.push(event);
                continue;
            };
            let dynamic = self.world.definition(body).ok().filter(|body| body.kind() == BodyKind::Dynamic);
            if let (Some(definition), Event::SensorEntered { .. }) = (dynamic, event) {
                sink.add(self.world.time(), definition.mass());
                self.world.remove(body)?;
            }
        }
        Ok(())
    }

    /// Each cue is followed at the step nearest to its time.
    fn follow_cues(&mut self) -> Result<()> {
        let world = &mut self.world;
        let now = world.time() + 0.5 * world.settings().time_step();
        while let Some((_, action)) = self.script.cues.pop_if(|cue| cue.0 < now) {
            let id = BodyId::from_bits;
            let outcome = match action {
                Action::Remove(body) => world.remove(id(body)),
                Action::Move(body, linear, angular) => {
                    world.set_linear_velocity(id(body), linear).and(world.set_angular_velocity(id(body), angular))
                }
                Action::Convey(body, velocity) => world.modify(id(body), |body| body.with_surface_velocity(velocity)),
                Action::Drive(joint, speed, force) => {
                    world.modify_joint(JointId::from_bits(joint), |joint| joint.with_motor(speed, force))
                }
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

    /// A body's number in the output: its index in [`Scene::bodies`](super::Scene::bodies), and for those that are emitted or
    /// inserted later, the numbers after those. No other body ever has it. For one of those later bodies it is `u64::MAX`
    /// once it has been removed and its slot has passed to another.
    pub fn number(&self, id: BodyId) -> u64 {
        let index = Some(id.to_bits()).filter(|&bits| bits < self.script.listed);
        self.world.serial_number(id).or(index).unwrap_or(u64::MAX)
    }

    /// The [scene's warnings](super::Scene::warnings), unless the run was resumed, and those that the states call for
    /// which were just read from its world.
    pub fn warnings(&self, states: &Snapshot) -> Vec<Warning> {
        let mut set_aside = states.iter().filter(|(_, state)| state.status == BodyStatus::SetAside);
        let lost = set_aside.next().map(|(first, _)| {
            let (count, first) = (1 + set_aside.count(), self.number(first));
            let cause = format!(
                "set aside for leaving the world or turning non-finite: {count} in all, the first being body {first}"
            );
            SceneError::new(cause).into_warning(WarningKind::SetAside)
        });
        let too_soft = self.world.excess_overlap().map(|share| {
            let advice = match self.world.settings().overlap_limit() {
                None => "set overlap_limit = 0.02, and the engine finds the effort that it takes".to_owned(),
                Some(limit) => {
                    format!("overlap_limit = {limit} could not be kept: raise substeps, or shorten time_step")
                }
            };
            let percent = 100.0 * share;
            let digits = (1.0 - percent.log10()).ceil() as usize;
            let cause = format!(
                "contacts are too soft: lasting overlaps reached {percent:.digits$}% of a body's width; {advice}"
            );
            SceneError::new(cause).into_warning(WarningKind::TooSoft)
        });
        self.warnings.iter().cloned().chain(lost).chain(too_soft).collect()
    }

    /// The number of bodies emitted so far.
    pub fn emitted(&self) -> u64 {
        self.script.emitters.iter().map(|emitter| emitter.made).sum()
    }

    /// The sinks, in the scene's order.
    pub fn sinks(&self) -> impl Iterator<Item = Sink> {
        self.script.sinks.iter().cloned().map(Sink)
    }

    /// Each name that the scene gives to single bodies, and those bodies. Some may have been removed.
    pub fn names(&self) -> impl Iterator<Item = (&str, Vec<BodyId>)> {
        self.script
            .names
            .iter()
            .map(|(name, bodies)| (name.as_str(), bodies.iter().copied().map(BodyId::from_bits).collect()))
    }

    /// [Saves](World::save) the world, with what the scene has still to do.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.world.run = Some(self.script.saved());
        self.world.save(path)
    }

    /// What [`save`](Self::save) would write. It waits for the GPU.
    pub fn to_bytes(&mut self) -> Result<Vec<u8>> {
        self.world.run = Some(self.script.saved());
        self.world.to_bytes()
    }

    /// [Resumes](World::resume) a saved run, or any saved world.
    pub fn resume(gpu: Option<&Gpu>, path: impl AsRef<Path>) -> Result<Self> {
        let world = World::resume(gpu, path)?;
        // A world that no run saved has nothing more to do.
        let script = world.run.clone().map(Script::from_saved).transpose().map_err(damaged)?.unwrap_or_default();
        Ok(Self { script, world, events: Vec::new(), warnings: Vec::new() })
    }
}
