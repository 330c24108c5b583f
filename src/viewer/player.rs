//! The scene that is playing, and what the window can have done to it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use glam::{Quat, Vec3};

use super::camera::Camera;
use super::drawable::{Drawable, ask_for};
use super::hands::{Aim, Grip};
use super::{Source, ViewerError};
use crate::scene::{Run, Scene, Viewpoint};
use crate::{BodyId, BodyKind, ContactSummary, Gpu, Result, StepReport};

/// The plot keeps this many steps.
const ENERGY_STEPS: usize = 600;
/// Contacts are always marked in a world of no more bodies, so that they can be shown while it is paused.
const FEW_BODIES: usize = 20_000;

/// What the panel has set, in place of the scene's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tweaks {
    pub gravity: Option<f32>,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub substeps: Option<u32>,
}

#[derive(Debug)]
pub enum Command {
    /// With whether it runs on the reference.
    Load(Source, bool),
    Reset,
    Pause(bool),
    /// The share of real time.
    Pace(f64),
    Step,
    Tweak(Tweaks),
    ShowContacts(bool),
    Fit,
    Grab(Aim),
    Drag(Aim),
    Release,
    Throw(Aim),
    Blast(Aim),
}

#[derive(Clone, Debug, Default)]
pub struct Figures {
    pub step_time: Duration,
    /// Of a recent step that was profiled.
    pub report: StepReport,
    pub contacts: ContactSummary,
    pub is_too_soft: bool,
    pub bodies: usize,
    pub awake: u32,
    pub gpu_bytes: u64,
    /// Kinetic and potential, J, of the latest steps.
    pub energies: VecDeque<[f32; 2]>,
}

/// The latest that there is to show.
#[derive(Clone, Debug)]
pub struct Moment {
    pub source: Source,
    pub is_reference: bool,
    /// Where the camera should go, and a number that changes when it should.
    pub camera: (Camera, u64),
    pub drawable: Drawable,
    pub steps: u64,
    pub figures: Figures,
    /// The gravity, friction, restitution and substeps in force.
    pub values: (f32, f32, f32, u32),
    /// The body in the hand, and the number of grabs that have been tried.
    pub held: (Option<BodyId>, u64),
    pub is_loading: bool,
    /// What went wrong last, and whether the scene has stopped for it.
    pub problem: Option<(String, bool)>,
}

pub struct Player {
    gpu: Gpu,
    scene: Scene,
    pub run: Run,
    pub moment: Moment,
    tweaks: Tweaks,
    grip: Option<Grip>,
    shows_contacts: bool,
    pub is_paused: bool,
    pub pace: f64,
    /// When figures that cost a step's time or so are next taken.
    next_figures: Instant,
    /// Each file that the scene came from, with its time and length then.
    files: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
}

fn stamp(path: PathBuf) -> (PathBuf, Option<(SystemTime, u64)>) {
    let stamp = path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
    (path, stamp)
}

impl Player {
    pub fn new(gpu: &Gpu, source: Source, is_reference: bool) -> Result<Self, ViewerError> {
        let mut files: Vec<_> = if let Source::File(path) = &source { vec![stamp(path.clone())] } else { Vec::new() };
        let scene = source.load(is_reference || gpu.info().is_software)?;
        files.extend(scene.files.iter().cloned().map(stamp));
        let mut run = scene.start((!is_reference).then_some(gpu))?;
        let moment = Moment {
            source,
            is_reference,
            camera: (Camera::new(scene.viewpoint_or_overview()), 0),
            drawable: Drawable::of(gpu, &mut run.world, None, false)?,
            steps: 0,
            figures: Figures { bodies: run.world.len(), ..Figures::default() },
            values: Default::default(),
            held: (None, 0),
            is_loading: false,
            problem: None,
        };
        let (tweaks, next_figures) = (Tweaks::default(), Instant::now());
        let mut player = Self {
            gpu: gpu.clone(),
            scene,
            run,
            moment,
            tweaks,
            grip: None,
            shows_contacts: false,
            is_paused: false,
            pace: 1.0,
            next_figures,
            files,
        };
        player.tweak(tweaks, tweaks)?;
        Ok(player)
    }

    /// Whether a file of the scene has been saved since this was last asked.
    pub fn have_files_changed(&mut self) -> bool {
        let now: Vec<_> = self.files.iter().map(|(path, _)| stamp(path.clone())).collect();
        std::mem::replace(&mut self.files, now) != self.files
    }

    pub fn obey(&mut self, command: Command) {
        let is_step = matches!(command, Command::Step);
        let outcome = self.try_to(command).and_then(|()| Ok(self.refresh()?));
        if let Err(error) = outcome {
            self.moment.problem = Some((error.to_string(), is_step));
        }
    }

    fn try_to(&mut self, command: Command) -> Result<(), ViewerError> {
        let (world, size) = (&mut self.run.world, self.moment.drawable.instances.typical_size);
        self.grip.take_if(|grip| !world.contains(grip.body));
        match command {
            Command::Load(source, is_reference) => self.load(source, is_reference)?,
            Command::Reset => self.reset()?,
            Command::Pause(is_paused) => self.is_paused = is_paused,
            Command::Pace(pace) => self.pace = pace,
            Command::Step => self.step()?,
            Command::Tweak(tweaks) => self.tweak(self.tweaks, self.merged(tweaks))?,
            Command::ShowContacts(is_shown) => self.shows_contacts = is_shown,
            Command::Fit => self.fit()?,
            Command::Grab(aim) => {
                self.moment.held.1 += 1;
                self.grip = aim.grab(world)?;
            }
            Command::Drag(aim) => {
                self.grip.iter_mut().for_each(|grip| grip.aim = aim);
                self.grip.iter().filter(|_| self.is_paused).try_for_each(|grip| grip.place(world))?;
            }
            Command::Release => self.grip = None,
            Command::Throw(aim) => aim.throw(world, size)?,
            Command::Blast(aim) => aim.blast(world, size)?,
        }
        Ok(())
    }

    fn refresh(&mut self) -> Result<()> {
        let (world, moment) = (&mut self.run.world, &mut self.moment);
        moment.drawable = Drawable::of(&self.gpu, world, Some(&moment.drawable), self.shows_contacts)?;
        (moment.steps, moment.held.0) = (world.steps(), self.grip.map(|grip| grip.body));
        (moment.figures.bodies, moment.figures.gpu_bytes) = (world.len(), world.gpu_bytes());
        Ok(())
    }

    /// If that fails, the present scene stays. The same scene keeps its camera and its tweaks.
    fn load(&mut self, source: Source, is_reference: bool) -> Result<(), ViewerError> {
        let is_same = source.name() == self.moment.source.name();
        let keeps_camera = is_same && source.bodies() == self.moment.source.bodies();
        let mut next = Self::new(&self.gpu, source, is_reference)?;
        let is_moved = !keeps_camera || next.scene.viewpoint != self.scene.viewpoint;
        (next.moment.camera.1, next.moment.held.1) = (self.moment.camera.1 + u64::from(is_moved), self.moment.held.1);
        (next.is_paused, next.pace, next.shows_contacts) = (self.is_paused, self.pace, self.shows_contacts);
        next.tweak(Tweaks::default(), if is_same { self.tweaks } else { Tweaks::default() })?;
        *self = next;
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        self.run = self.scene.start((!self.moment.is_reference).then_some(&self.gpu))?;
        self.moment.drawable = Drawable::of(&self.gpu, &mut self.run.world, None, self.shows_contacts)?;
        (self.grip, self.moment.figures) = (None, Figures::default());
        self.moment.problem.take_if(|(_, has_stopped)| *has_stopped);
        self.tweak(Tweaks::default(), self.tweaks)
    }

    fn tweak(&mut self, old: Tweaks, new: Tweaks) -> Result<()> {
        let (world, own) = (&mut self.run.world, &self.scene.settings);
        let down = Vec3::from(own.gravity()).normalize_or(Vec3::NEG_Y);
        let gravity = new.gravity.map_or(own.gravity().into(), |strength| down * strength);
        world.set_settings(own.clone().with_gravity(gravity).with_substeps(new.substeps.unwrap_or(own.substeps())))?;
        if (new.friction, new.restitution) != (old.friction, old.restitution) {
            for id in world.bodies().map(|(id, _)| id).collect::<Vec<_>>() {
                world.modify(id, |body| {
                    let (friction, restitution) =
                        (new.friction.unwrap_or(body.friction()), new.restitution.unwrap_or(body.restitution()));
                    body.with_friction(friction).with_restitution(restitution)
                })?;
            }
        }
        let typical = world.bodies().map(|(_, body)| body).find(|body| body.kind() == BodyKind::Dynamic);
        let (friction, restitution) = typical.map_or((0.5, 0.0), |body| (body.friction(), body.restitution()));
        (self.tweaks, self.moment.values) =
            (new, (gravity.length(), friction, restitution, world.settings().substeps()));
        Ok(())
    }

    /// The values that the panel has set so far, with a change.
    fn merged(&self, change: Tweaks) -> Tweaks {
        let Tweaks { gravity, friction, restitution, substeps } = self.tweaks;
        Tweaks {
            gravity: change.gravity.or(gravity),
            friction: change.friction.or(friction),
            restitution: change.restitution.or(restitution),
            substeps: change.substeps.or(substeps),
        }
    }

    fn step(&mut self) -> Result<()> {
        let (world, figures) = (&mut self.run.world, &mut self.moment.figures);
        self.grip.iter().try_for_each(|grip| grip.pull(world))?;
        let (start, is_slow) = (Instant::now(), figures.step_time > Duration::from_millis(60));
        let surveys = start >= self.next_figures;
        ask_for(world, true, self.shows_contacts || world.len() <= FEW_BODIES)?;
        world.set_profiling(surveys)?;
        // Frames get on the queue between the kernels of a slow step, and of a first one, whose time is not known.
        let yields = is_slow || world.steps() == 0;
        world.backend.on_gpu(|world| {
            world.set_yielding(yields);
            Ok(())
        })?;
        self.run.step()?;
        self.run.take_events()?;

        let world = &mut self.run.world;
        let totals = world.read_totals()?;
        (figures.step_time, figures.awake) = (start.elapsed(), totals.awake);
        figures.is_too_soft = world.excess_overlap().is_some();
        figures.energies.push_back([totals.kinetic_energy as f32, totals.potential_energy as f32]);
        figures.energies.drain(..figures.energies.len().saturating_sub(ENERGY_STEPS));
        if surveys {
            (figures.report, figures.contacts) = (world.report().clone(), world.read_contact_summary()?);
            self.next_figures =
                Instant::now() + (8 * figures.step_time).clamp(Duration::from_millis(400), Duration::from_secs(3));
        }
        Ok(())
    }

    fn fit(&mut self) -> Result<()> {
        let states = self.run.world.read_states()?;
        let moving =
            self.run.world.bodies().zip(states.iter()).filter(|((_, body), _)| body.kind() == BodyKind::Dynamic);
        let spheres = moving.map(|((_, body), (_, state))| {
            let centre = Vec3::from(state.position)
                + Quat::from_array(state.rotation) * Vec3::from(body.shape().centre_of_mass());
            (centre, body.shape().outer_radius())
        });
        self.moment.camera = (Camera::new(Viewpoint::fitting(&spheres.collect::<Vec<_>>())), self.moment.camera.1 + 1);
        Ok(())
    }
}
