//! Steps the scene on a thread of its own, so that a slow step never holds up the window.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::camera::Camera;
use super::drawable::Drawable;
use super::{Source, ViewerError};
use crate::Gpu;
use crate::scene::{Run, Scene};

#[derive(Debug)]
pub enum Command {
    Reset,
    Pause(bool),
    Step,
}

/// The latest that the simulation has to show.
#[derive(Clone, Debug)]
pub struct Moment {
    pub name: String,
    /// The scene's own camera.
    pub camera: Camera,
    pub drawable: Drawable,
    pub steps: u64,
    /// Why the scene has stopped.
    pub problem: Option<String>,
}

/// The window's end of the simulation. Dropping it ends the thread.
#[derive(Debug)]
pub struct Simulation {
    commands: Option<Sender<Command>>,
    latest: Arc<Mutex<Moment>>,
    queue_turn: Arc<Mutex<()>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Simulation {
    /// `announce` is called whenever there is a new moment.
    pub fn start(
        gpu: &Gpu,
        source: Source,
        is_reference: bool,
        is_paused: bool,
        announce: impl Fn() + Send + 'static,
    ) -> Result<Self, ViewerError> {
        let scene = source.load(is_reference || gpu.info().is_software)?;
        let mut run = scene.start((!is_reference).then_some(gpu))?;
        let drawable = Drawable::of(gpu, &mut run.world, None)?;
        let camera = Camera::new(scene.viewpoint_or_overview());
        let moment = Moment { name: source.name(), camera, drawable, steps: 0, problem: None };
        let (latest, queue_turn) = (Arc::new(Mutex::new(moment.clone())), Arc::<Mutex<()>>::default());
        let (commands, inbox) = channel();
        let worker = Worker { gpu: gpu.clone(), scene, run, moment, is_reference, is_paused, due: Instant::now() };
        let (posted, turn) = (Arc::clone(&latest), Arc::clone(&queue_turn));
        let post = move |moment: &Moment| {
            *lock(&posted) = moment.clone();
            announce();
        };
        let thread = std::thread::spawn(move || worker.work(&inbox, &turn, post));
        Ok(Self { commands: Some(commands), latest, queue_turn, thread: Some(thread) })
    }

    pub fn send(&self, command: Command) {
        // The thread outlives the sender, unless it has panicked, which its own message reports.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
    }

    pub fn latest(&self) -> Moment {
        lock(&self.latest).clone()
    }

    /// Keeps the simulation off the queue for as long as the guard lives.
    pub fn hold(&self) -> MutexGuard<'_, ()> {
        lock(&self.queue_turn)
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.commands = None;
        let _ = self.thread.take().map(std::thread::JoinHandle::join);
    }
}

struct Worker {
    gpu: Gpu,
    scene: Scene,
    run: Run,
    moment: Moment,
    is_reference: bool,
    is_paused: bool,
    /// When the next step should begin, to keep pace with the clock.
    due: Instant,
}

impl Worker {
    fn work(mut self, inbox: &Receiver<Command>, queue_turn: &Mutex<()>, post: impl Fn(&Moment)) {
        loop {
            let is_running = !self.is_paused && self.moment.problem.is_none();
            // The least wait lets the window take its turn at the queue.
            let until_due = self.due.saturating_duration_since(Instant::now()).max(Duration::from_micros(200));
            let command = match inbox.recv_timeout(if is_running { until_due } else { Duration::from_secs(60) }) {
                Ok(command) => command,
                Err(RecvTimeoutError::Timeout) if is_running => Command::Step,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let _turn = lock(queue_turn);
            if let Err(error) = self.obey(command) {
                self.moment.problem = Some(error.to_string());
            }
            post(&self.moment);
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), ViewerError> {
        match command {
            Command::Pause(is_paused) => self.is_paused = is_paused,
            Command::Reset => {
                self.run = self.scene.start((!self.is_reference).then_some(&self.gpu))?;
                self.moment.drawable = Drawable::of(&self.gpu, &mut self.run.world, None)?;
                self.moment.problem = None;
            }
            Command::Step => {
                let time_step = Duration::from_secs_f64(self.run.world.settings().time_step());
                // Time lost to slow steps is not made up.
                self.due = (self.due + time_step).max(Instant::now());
                self.run.step()?;
                self.moment.drawable = Drawable::of(&self.gpu, &mut self.run.world, Some(&self.moment.drawable))?;
            }
        }
        self.moment.steps = self.run.world.steps();
        Ok(())
    }
}
