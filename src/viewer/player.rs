//! The scene that is playing, and what the window can have done to it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::SystemTime;

use glam::{Quat, Vec3};
use web_time::{Duration, Instant};

use super::camera::Camera;
use super::drawable::{Drawable, ask_for};
use super::driver::Pedals;
use super::hands::{Aim, Grip};
use super::pacing::{Pace, Pacing};
use super::wall_colours::{WallColours, ask_for_maps};
use super::{Colouring, Source, ViewerError, driver};
use crate::platform::waiting::IN_BROWSER;
use crate::scene::{Run, Scene, Viewpoint};
use crate::{BodyId, BodyKind, ContactSummary, Gpu, Pending, Result, Settings, StepReport, Totals};

/// How often wall maps are read while they are shown.
const WALL_PERIOD: Duration = Duration::from_millis(400);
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
    /// The least and the most.
    pub substeps: Option<[u32; 2]>,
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
    Colour(Colouring),
    Fit,
    Grab(Aim),
    Drag(Aim),
    Release,
    Throw(Aim),
    Blast(Aim),
    Drive(Pedals),
}

#[derive(Clone, Debug, Default)]
pub struct Figures {
    pub step_time: Duration,
    /// Of a recent step that was profiled, and the time that it took in all.
    pub report: StepReport,
    pub profiled_time: Duration,
    /// Simulated time over real time, lately.
    pub pace: f64,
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
    /// Simulated, s.
    pub time: f64,
    /// How far a car that the camera follows has come, m.
    pub travel: Option<Vec3>,
    pub figures: Figures,
    /// The gravity, friction, restitution and substeps in force.
    pub values: (f32, f32, f32, [u32; 2]),
    /// The body in the hand, and the number of grabs that have been tried.
    pub held: (Option<BodyId>, u64),
    pub is_loading: bool,
    /// What went wrong last, and whether the scene has stopped for it.
    pub problem: Option<(String, bool)>,
    /// Those of the scene as it was read, which a desktop has had on its terminal.
    #[cfg(target_arch = "wasm32")]
    pub warnings: Vec<String>,
}

pub struct Player {
    gpu: Gpu,
    scene: Scene,
    pub run: Run,
    pub moment: Moment,
    tweaks: Tweaks,
    grip: Option<Grip>,
    shows_contacts: bool,
    colouring: Colouring,
    /// When the wall maps are next read, if they are shown.
    next_wall_colours: Instant,
    pub is_paused: bool,
    pub pace: f64,
    /// When figures that cost a step's time or so are next taken.
    next_figures: Instant,
    /// When the last step began, unless it has been paused since.
    last_step: Option<Instant>,
    chassis: Option<BodyId>,
    pacing: Pacing,
    /// The figures that are on their way, and when the step before the totals began.
    totals: Option<(Instant, Pending<Totals>)>,
    contacts: Option<Pending<ContactSummary>>,
    /// Each file that the scene came from, with its time and length then.
    files: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
}

fn stamp(path: PathBuf) -> (PathBuf, Option<(SystemTime, u64)>) {
    let stamp = path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
    (path, stamp)
}

impl Player {
    pub fn new(gpu: &Gpu, source: Source, is_reference: bool) -> Result<Self, ViewerError> {
        let mut files: Vec<_> = source.file().map(|path| stamp(path.to_owned())).into_iter().collect();
        source.check_size(gpu)?;
        let scene = source.load(is_reference || gpu.info().is_software)?;
        files.extend(scene.files.iter().cloned().map(stamp));
        let mut run = scene.start((!is_reference).then_some(gpu))?;
        run.world.wait()?;
        let moment = Moment {
            source,
            is_reference,
            camera: (Camera::new(scene.viewpoint_or_overview(), scene.settings.up()), 0),
            drawable: Drawable::of(gpu, &mut run.world, None, false)?,
            steps: 0,
            time: 0.0,
            travel: None,
            figures: Figures { bodies: run.world.len(), ..Figures::default() },
            values: Default::default(),
            held: (None, 0),
            is_loading: false,
            problem: None,
            #[cfg(target_arch = "wasm32")]
            warnings: scene.warnings().iter().map(ToString::to_string).collect(),
        };
        let (tweaks, next_figures) = (Tweaks::default(), Instant::now());
        let mut player = Self {
            gpu: gpu.clone(),
            chassis: driver::chassis(&run.world),
            last_step: None,
            pacing: Pacing::FIRST,
            totals: None,
            contacts: None,
            scene,
            run,
            moment,
            tweaks,
            grip: None,
            shows_contacts: false,
            colouring: Colouring::Body,
            next_wall_colours: next_figures,
            is_paused: false,
            pace: 1.0,
            next_figures,
            files,
        };
        player.tweak(tweaks, tweaks)?;
        Ok(player)
    }

    pub fn is_running(&self) -> bool {
        !self.is_paused && !self.moment.problem.as_ref().is_some_and(|(_, has_stopped)| *has_stopped)
    }

    /// Compiles what the next step needs, so that the wait can be shown.
    #[cfg(target_arch = "wasm32")]
    pub async fn prepare(&mut self, progress: impl FnMut(usize, usize)) {
        let preparing = async {
            self.ask_for_what_may_be_shown()?;
            self.run.world.prepare_async(progress).await
        };
        if let Err(error) = preparing.await {
            self.moment.problem = Some((error.to_string(), true));
        }
    }

    /// Whether a file of the scene has been saved since this was last asked.
    pub fn have_files_changed(&mut self) -> bool {
        let now: Vec<_> = self.files.iter().map(|(path, _)| stamp(path.clone())).collect();
        std::mem::replace(&mut self.files, now) != self.files
    }

    pub async fn obey(&mut self, command: Command) {
        let is_step = matches!(command, Command::Step);
        let outcome = async {
            self.try_to(command).await?;
            Ok::<_, ViewerError>(self.refresh(is_step && self.runs_ahead()).await?)
        }
        .await;
        if let Err(error) = outcome {
            self.moment.problem = Some((error.to_string(), is_step));
        }
    }

    async fn try_to(&mut self, command: Command) -> Result<(), ViewerError> {
        let (world, size) = (&mut self.run.world, self.moment.drawable.instances.typical_size);
        self.grip.take_if(|grip| !world.contains(grip.body));
        match command {
            Command::Load(source, is_reference) => self.load(source, is_reference)?,
            Command::Reset => self.reset()?,
            Command::Pause(is_paused) => (self.is_paused, self.last_step) = (is_paused, None),
            Command::Pace(pace) => self.pace = pace,
            Command::Step => self.step().await?,
            Command::Tweak(tweaks) => self.tweak(self.tweaks, self.merged(tweaks))?,
            Command::ShowContacts(is_shown) => self.shows_contacts = is_shown,
            Command::Colour(colouring) => (self.colouring, self.next_wall_colours) = (colouring, Instant::now()),
            Command::Fit => self.fit().await?,
            Command::Grab(aim) => {
                self.moment.held.1 += 1;
                self.grip = aim.grab(world).await?;
            }
            Command::Drag(aim) => {
                if let Some(grip) = &mut self.grip {
                    grip.aim = aim;
                    if self.is_paused {
                        grip.place(world).await?;
                    }
                }
            }
            Command::Release => self.grip = None,
            Command::Throw(aim) => aim.throw(world, size).await?,
            Command::Blast(aim) => aim.blast(world, size).await?,
            Command::Drive(pedals) => {
                self.run.forget_motor_cues();
                pedals.press(&mut self.run.world)?
            }
        }
        Ok(())
    }

    fn runs_ahead(&self) -> bool {
        self.pacing.pace == Pace::Ahead && !self.is_paused
    }

    async fn refresh(&mut self, runs_ahead: bool) -> Result<()> {
        let (world, moment) = (&mut self.run.world, &mut self.moment);
        if !runs_ahead {
            world.wait_async().await?;
        }
        let drawable = Drawable::of(&self.gpu, world, Some(&moment.drawable), self.shows_contacts)?;
        moment.drawable.wall_colours = std::mem::replace(&mut moment.drawable, drawable).wall_colours;
        if self.colouring.wall_unit().is_some() {
            ask_for_maps(world)?;
        }
        if self.colouring.wall_unit().is_none() || world.wall_maps().next().is_none() {
            moment.drawable.wall_colours = None;
        } else if self.is_paused || Instant::now() >= self.next_wall_colours {
            moment.drawable.wall_colours = WallColours::of(&self.gpu, world, self.colouring).await?;
            self.next_wall_colours = Instant::now() + WALL_PERIOD;
        }
        (moment.steps, moment.held.0) = (world.steps(), self.grip.map(|grip| grip.body));
        moment.time = world.time();
        moment.travel = match self.chassis.filter(|&id| world.contains(id)) {
            Some(id) => Some(driver::travel(world, id).await?),
            None => None,
        };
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
        next.colouring = self.colouring;
        next.tweak(Tweaks::default(), if is_same { self.tweaks } else { Tweaks::default() })?;
        *self = next;
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        self.run = self.scene.start((!self.moment.is_reference).then_some(&self.gpu))?;
        self.run.world.wait()?;
        self.moment.drawable = Drawable::of(&self.gpu, &mut self.run.world, None, self.shows_contacts)?;
        (self.grip, self.totals, self.contacts, self.moment.figures) = (None, None, None, Figures::default());
        self.moment.problem.take_if(|(_, has_stopped)| *has_stopped);
        self.tweak(Tweaks::default(), self.tweaks)
    }

    fn tweak(&mut self, old: Tweaks, new: Tweaks) -> Result<()> {
        let (world, own) = (&mut self.run.world, &self.scene.settings);
        let down = Vec3::from(own.gravity()).normalize_or(-Vec3::from(own.up().direction()));
        let gravity = new.gravity.map_or(own.gravity().into(), |strength| down * strength);
        let [least, most] = new.substeps.unwrap_or([own.substeps(), own.substep_cap()]);
        let substeps = [least, most.max(least)];
        let cap = if new.substeps.is_some() {
            Some(substeps[1]).filter(|&most| most < Settings::MAX_SUBSTEPS)
        } else {
            own.max_substeps()
        };
        world.set_settings(own.clone().with_gravity(gravity).with_substeps(least).with_max_substeps(cap))?;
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
        (self.tweaks, self.moment.values) = (new, (gravity.length(), friction, restitution, substeps));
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

    /// What is not shown is kept ready for a pause, except in a page on a software adapter, which cannot spare the
    /// time.
    fn ask_for_what_may_be_shown(&mut self) -> Result<()> {
        let (world, looks_ahead) = (&mut self.run.world, !(IN_BROWSER && self.gpu.info().is_software));
        let readings = looks_ahead || self.colouring.has_readings();
        ask_for(world, readings, self.shows_contacts || (looks_ahead && world.len() <= FEW_BODIES))
    }

    async fn step(&mut self) -> Result<()> {
        self.ask_for_what_may_be_shown()?;
        self.pacing.measure(&self.gpu).await?;
        let world = &mut self.run.world;
        if let Some(grip) = self.grip {
            grip.pull(world).await?;
        }
        let start = Instant::now();
        let surveys = start >= self.next_figures;
        world.set_profiling(surveys);
        world.backend.on_gpu(|world| {
            world.set_yielding(self.pacing.pace == Pace::Yielding);
            Ok(())
        })?;
        self.run.advance_async(1).await?;
        self.run.take_events()?;

        if let Some(last) = self.last_step.replace(start) {
            let (figures, period) = (&mut self.moment.figures, (start - last).as_secs_f64().max(1e-9));
            let pace = self.run.world.settings().time_step() / period;
            // The mean of the intervals, not of their inverses.
            figures.pace = if figures.pace > 0.0 { 1.0 / (0.9 / figures.pace + 0.1 / pace) } else { pace };
        }
        self.take_figures(start, surveys).await
    }

    /// Of the step that began at `start`, or while steps run ahead of an earlier one.
    async fn take_figures(&mut self, start: Instant, surveys: bool) -> Result<()> {
        let waits = !self.runs_ahead();
        let (world, figures) = (&mut self.run.world, &mut self.moment.figures);
        let (start, mut asked) = self.totals.take().filter(|_| !waits).unwrap_or_else(|| (start, world.read_totals()));
        if waits {
            world.wait_async().await?;
        }
        match asked.poll()? {
            Some(totals) => {
                figures.step_time = self.pacing.follow(start.elapsed(), world.report().dispatches);
                figures.awake = totals.awake;
                figures.energies.push_back([totals.kinetic_energy as f32, totals.potential_energy as f32]);
                figures.energies.drain(..figures.energies.len().saturating_sub(ENERGY_STEPS));
            }
            None => self.totals = Some((start, asked)),
        }
        figures.is_too_soft = world.excess_overlap().is_some();
        if (surveys && waits) || !world.report().kernel_times.is_empty() {
            (figures.report, figures.profiled_time) = (world.report(), figures.step_time);
        }
        if surveys {
            self.contacts = Some(world.read_contact_summary());
            if waits {
                world.wait_async().await?;
            }
            let period = (8 * figures.step_time).clamp(Duration::from_millis(400), Duration::from_secs(3));
            self.next_figures = Instant::now() + period;
        }
        if let Some(mut asked) = self.contacts.take() {
            match asked.poll()? {
                Some(contacts) => figures.contacts = contacts,
                None => self.contacts = Some(asked),
            }
        }
        Ok(())
    }

    async fn fit(&mut self) -> Result<()> {
        let states = self.run.world.read_states().await?;
        let moving =
            self.run.world.bodies().zip(states.iter()).filter(|((_, body), _)| body.kind() == BodyKind::Dynamic);
        let spheres = moving.map(|((_, body), (_, state))| {
            let centre = Vec3::from(state.position)
                + Quat::from_array(state.rotation) * Vec3::from(body.shape().centre_of_mass());
            (centre, body.shape().outer_radius())
        });
        let up = self.scene.settings.up();
        self.moment.camera =
            (Camera::new(Viewpoint::fitting(&spheres.collect::<Vec<_>>(), up), up), self.moment.camera.1 + 1);
        Ok(())
    }
}
