//! The scene that is playing, and what the window can have done to it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use web_time::{Duration, Instant};

use super::camera::Camera;
use super::drawable::{Drawable, ask_for};
use super::figures::{Figures, Stepper};
use super::gauge::Gauge;
use super::hands::Grip;
use super::instances::Instances;
use super::limits::{check_bodies, most_bodies};
use super::moment::{Command, Hand, Moment};
use super::origin::Origin;
use super::tweaks::{Tweaks, Values};
use super::wall_colours::{WallColours, ask_for_maps};
use super::{Colouring, Source, ViewerError, driver, framing};
use crate::scene::{Run, Scene, Viewpoint};
use crate::{BodyId, Gpu, Result, Settings};

/// How often wall maps are read while they are shown.
const WALL_PERIOD: Duration = Duration::from_millis(400);

/// What the user has chosen, which outlasts a scene.
#[derive(Clone, Copy, Debug, Default)]
struct Choices {
    shows_contacts: bool,
    colouring: Colouring,
}

/// What belongs to one run of a scene.
#[derive(Debug, Default)]
struct Progress {
    grip: Option<Grip>,
    thrown: HashSet<BodyId>,
    /// Whether the last step left these to be drawn.
    has_readings: bool,
    has_marks: bool,
    /// That of the world when its instances were listed.
    revision: Option<u64>,
}

pub struct Player {
    gpu: Gpu,
    gauge: Gauge,
    origin: Origin,
    /// The scene's own.
    settings: Settings,
    pub run: Run,
    pub moment: Moment,
    progress: Progress,
    choices: Choices,
    stepper: Stepper,
    /// When the wall maps are next read, if they are shown.
    next_wall_colours: Instant,
    /// Whether the camera is still to be pointed at the bodies.
    wants_fit: bool,
    pub is_paused: bool,
    pub pace: f64,
    chassis: Option<BodyId>,
    /// Each file that the scene came from, with its time and length then.
    files: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
}

fn stamp(path: PathBuf) -> (PathBuf, Option<(SystemTime, u64)>) {
    let stamp = path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
    (path, stamp)
}

impl Player {
    /// It first measures the GPU, if the source's size depends on that.
    pub async fn sized(gpu: &Gpu, source: Source, is_reference: bool, gauge: &mut Gauge) -> Result<Self, ViewerError> {
        if source.needs_gauge() && !is_reference {
            gauge.measure(gpu).await?;
        }
        Self::new(gpu, source, is_reference, *gauge)
    }

    pub fn new(gpu: &Gpu, source: Source, is_reference: bool, gauge: Gauge) -> Result<Self, ViewerError> {
        let mut files: Vec<_> = source.file().map(|path| stamp(path.to_owned())).into_iter().collect();
        let (most, speed) = (most_bodies(gpu), if is_reference { Gauge::default() } else { gauge });
        check_bodies(source.size(speed).unwrap_or(0) as f64, most)?;
        let origin = source.load(speed, most)?;
        files.extend(origin.files().iter().cloned().map(stamp));
        let mut run = origin.start((!is_reference).then_some(gpu))?;
        run.world.wait()?;
        let (settings, values) = (run.world.settings().clone(), Values::of(&run.world));
        let viewpoint = origin.scene().map_or(Viewpoint::fitting(&[], settings.up()), Scene::viewpoint_or_overview);
        let instances = Arc::new(Instances::of(gpu, &run.world, &Instances::default())?);
        let moment = Moment {
            size: source.size(speed),
            source,
            is_reference,
            camera: (Camera::new(viewpoint, settings.up()), 0),
            drawable: Drawable::of(gpu, &mut run.world, instances, false)?,
            steps: run.world.steps(),
            time: run.world.time(),
            travel: None,
            figures: Figures { bodies: run.world.len(), ..Figures::default() },
            values,
            own_values: values,
            tweaks: Tweaks::default(),
            hand: Hand::default(),
            is_loading: false,
            problem: None,
            #[cfg(target_arch = "wasm32")]
            warnings: origin.scene().into_iter().flat_map(Scene::warnings).map(|warning| warning.to_string()).collect(),
        };
        Ok(Self {
            gpu: gpu.clone(),
            chassis: driver::chassis(&run.world),
            wants_fit: origin.scene().is_none(),
            progress: Progress { revision: Some(run.world.revision()), ..Progress::default() },
            choices: Choices::default(),
            stepper: Stepper::new(),
            next_wall_colours: Instant::now(),
            is_paused: false,
            pace: 1.0,
            gauge,
            origin,
            settings,
            run,
            moment,
            files,
        })
    }

    /// A page cannot wait while it opens. So its first scene is made small, and made again if the GPU proves fast.
    #[cfg(target_arch = "wasm32")]
    pub async fn suit_the_adapter(&mut self) {
        match self.gauge.measure(&self.gpu).await {
            Ok(()) if self.gauge.bodies() == 0 => {}
            Ok(()) => self.obey(Command::Load(self.moment.source.clone(), false)).await,
            Err(error) => self.moment.problem = Some((error.to_string(), false)),
        }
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
            Ok::<_, ViewerError>(self.refresh(is_step && self.stepper.runs_ahead(self.is_paused)).await?)
        }
        .await;
        if let Err(error) = outcome {
            self.moment.problem = Some((error.to_string(), is_step));
        }
    }

    async fn try_to(&mut self, command: Command) -> Result<(), ViewerError> {
        let (world, progress) = (&mut self.run.world, &mut self.progress);
        progress.grip.take_if(|grip| !world.contains(grip.body));
        match command {
            Command::Load(source, is_reference) => self.load(source, is_reference).await?,
            Command::Turn(_) => {}
            Command::Reset => self.reset(self.moment.tweaks)?,
            Command::Restore => self.reset(Tweaks::default())?,
            Command::Pause(is_paused) => {
                self.is_paused = is_paused;
                self.stepper.pause();
            }
            Command::Pace(pace) => self.pace = pace,
            Command::Step => self.step().await?,
            Command::Tweak(tweaks) => self.tweak(tweaks)?,
            Command::ShowContacts(is_shown) => self.choices.shows_contacts = is_shown,
            Command::Colour(colouring) => {
                (self.choices.colouring, self.next_wall_colours) = (colouring, Instant::now())
            }
            Command::Fit => self.wants_fit = true,
            Command::Grab(aim) => {
                self.moment.hand = Hand { grabs: self.moment.hand.grabs + 1, ..Hand::default() };
                progress.grip = aim.grab(world).await?;
                self.moment.hand.has_caught = progress.grip.is_some();
            }
            Command::Drag(aim) => {
                if let Some(grip) = &mut progress.grip {
                    grip.aim = aim;
                    if self.is_paused {
                        progress.has_marks = false;
                        grip.place(world).await?;
                    }
                }
            }
            Command::Release => progress.grip = None,
            Command::Throw(aim) => {
                let ball = aim.throw(world, &progress.thrown).await?;
                progress.thrown.insert(ball);
            }
            Command::Blast(aim) => aim.blast(world, self.moment.drawable.instances.typical_size).await?,
            Command::Drive(pedals) => {
                self.run.forget_motor_cues();
                pedals.press(&mut self.run.world)?
            }
            // Why the scene has stopped outranks it.
            Command::Complain(_) if self.moment.problem.as_ref().is_some_and(|problem| problem.1) => {}
            Command::Complain(mistake) => self.moment.problem = mistake.map(|mistake| (mistake, false)),
        }
        Ok(())
    }

    async fn refresh(&mut self, runs_ahead: bool) -> Result<()> {
        if !runs_ahead {
            self.run.world.wait_async().await?;
        }
        self.refresh_drawable().await?;
        let (world, moment) = (&mut self.run.world, &mut self.moment);
        if std::mem::take(&mut self.wants_fit) {
            moment.camera = (framing::fitting(world, &self.progress.thrown).await?, moment.camera.1 + 1);
        }
        (moment.steps, moment.time) = (world.steps(), world.time());
        moment.hand.held = self.progress.grip.map(|grip| grip.body);
        moment.travel = match self.chassis.filter(|&id| world.contains(id)) {
            Some(id) => Some(driver::travel(world, id).await?),
            None => None,
        };
        (moment.figures.bodies, moment.figures.gpu_bytes) = (world.len(), world.gpu_bytes());
        Ok(())
    }

    async fn refresh_drawable(&mut self) -> Result<()> {
        let (is_still, Choices { shows_contacts, colouring }) = (!self.is_running(), self.choices);
        let (gpu, world, earlier, progress) =
            (&self.gpu, &mut self.run.world, &self.moment.drawable, &mut self.progress);
        let instances = if progress.revision == Some(world.revision()) {
            Arc::clone(&earlier.instances)
        } else {
            Arc::new(Instances::of(gpu, world, &earlier.instances)?)
        };
        let mut drawable = Drawable::of(gpu, world, instances, shows_contacts)?;
        if is_still {
            let readings = colouring.has_readings() && !progress.has_readings;
            drawable.fill_in(gpu, world, readings, shows_contacts && !progress.has_marks).await?;
        }
        if colouring.wall_unit().is_some() {
            ask_for_maps(world)?;
        }
        if colouring.wall_unit().is_some() && world.wall_maps().next().is_some() {
            drawable.wall_colours = earlier.wall_colours.clone();
            if is_still || Instant::now() >= self.next_wall_colours {
                drawable.wall_colours = WallColours::of(gpu, world, colouring).await?;
                self.next_wall_colours = Instant::now() + WALL_PERIOD;
            }
        }
        (self.moment.drawable, progress.revision) = (drawable, Some(world.revision()));
        Ok(())
    }

    /// If that fails, the present scene stays. The same scene keeps its camera, and its tweaks unless its file is new.
    async fn load(&mut self, source: Source, is_reference: bool) -> Result<(), ViewerError> {
        let present = &self.moment;
        let is_same = source.name() == present.source.name() && source.file() == present.source.file();
        let keeps_tweaks = is_same && (source.file().is_none() || is_reference != present.is_reference);
        let mut next = Self::sized(&self.gpu, source, is_reference, &mut self.gauge).await?;
        let [before, after] =
            [&*self, &next].map(|player| (player.moment.size, player.origin.scene().map(|scene| scene.viewpoint)));
        next.moment.camera.1 = present.camera.1 + u64::from(!is_same || before != after);
        next.moment.hand.grabs = present.hand.grabs;
        (next.is_paused, next.pace, next.choices) = (self.is_paused, self.pace, self.choices);
        next.tweak(if keeps_tweaks { present.tweaks } else { Tweaks::default() })?;
        *self = next;
        Ok(())
    }

    fn reset(&mut self, tweaks: Tweaks) -> Result<()> {
        self.run = self.origin.start((!self.moment.is_reference).then_some(&self.gpu))?;
        self.stepper.restart();
        (self.progress, self.moment.figures, self.moment.tweaks) = Default::default();
        self.moment.problem.take_if(|(_, has_stopped)| *has_stopped);
        self.tweak(tweaks)
    }

    fn tweak(&mut self, change: Tweaks) -> Result<()> {
        change.apply(&mut self.run.world, &self.settings)?;
        (self.moment.tweaks, self.moment.values) = (change.or(self.moment.tweaks), Values::of(&self.run.world));
        Ok(())
    }

    /// Readings cost little, and an effort cannot be found later, so they are kept ready for a pause.
    fn ask_for_what_may_be_shown(&mut self) -> Result<()> {
        ask_for(&mut self.run.world, true, self.choices.shows_contacts)
    }

    async fn step(&mut self) -> Result<()> {
        self.ask_for_what_may_be_shown()?;
        if let Some(grip) = self.progress.grip {
            grip.pull(&mut self.run.world).await?;
        }
        self.stepper.step(&self.gpu, &mut self.run, &mut self.moment.figures, self.is_paused).await?;
        (self.progress.has_readings, self.progress.has_marks) = (true, self.choices.shows_contacts);
        Ok(())
    }
}
