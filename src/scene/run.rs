use std::path::Path;

use super::error::SceneError;
use super::script::{Action, Script, Sink};
use super::warning::{Warning, WarningKind};
use crate::saved::damaged;
use crate::{BodyId, BodyStatus, Event, Gpu, JointId, Result, Snapshot, World};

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
    pub fn advance_while(&mut self, steps: u64, mut goes_on: impl FnMut(u64) -> bool) -> Result<u64> {
        let mut done = 0;
        self.begin_traffic(steps > 1)?;
        let mut stepping = || {
            while done < steps {
                self.world.step_with_traffic()?;
                if self.script.cues.last().is_some_and(|cue| cue.0 < self.cue_time()) {
                    self.end_traffic()?;
                    self.follow_cues()?;
                    self.begin_traffic(steps > 1)?;
                }
                let Script { emitters, patterns, .. } = &mut self.script;
                for (feed, (emitter, pattern)) in emitters.iter_mut().zip(patterns).enumerate() {
                    emitter.emit(feed, pattern, &mut self.world)?;
                }
                done += 1;
                if !goes_on(done) {
                    break;
                }
            }
            Ok(done)
        };
        let (outcome, ending) = (stepping(), self.end_traffic());
        outcome.and_then(|done| ending.map(|()| done))
    }

    fn begin_traffic(&mut self, prefers_gpu: bool) -> Result<()> {
        let sinks = self.script.sinks.iter().flat_map(|sink| &sink.bodies).copied().map(BodyId::from_bits).collect();
        self.world.begin_traffic(sinks, self.script.emitters.len(), prefers_gpu)
    }

    fn end_traffic(&mut self) -> Result<()> {
        let (traffic, outcome) = self.world.end_traffic();
        let Script { sinks, emitters, .. } = &mut self.script;
        emitters.iter_mut().zip(traffic.admitted).for_each(|(emitter, admitted)| emitter.made += admitted);
        for drained in traffic.drained {
            let sink = sinks.iter_mut().find(|sink| sink.has(drained.sink));
            sink.into_iter().for_each(|sink| sink.add(drained.time, drained.mass));
        }
        outcome?;
        if !sinks.is_empty() {
            self.events.extend(self.world.take_events()?.into_iter().filter(|event| match event {
                Event::SensorEntered { sensor, .. } | Event::SensorLeft { sensor, .. } => {
                    !sinks.iter().any(|sink| sink.has(*sensor))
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

    /// Each cue is followed at the step nearest to its time.
    fn follow_cues(&mut self) -> Result<()> {
        let (now, world) = (self.cue_time(), &mut self.world);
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
