//! Steps the scene on a thread of its own, so that a slow step never holds up the window.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::player::{Command, Moment, Player};

/// How often the scene's files are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(250);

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
    pub fn start(player: Player, announce: impl Fn() + Send + 'static) -> Self {
        let (latest, queue_turn) = (Arc::new(Mutex::new(player.moment.clone())), Arc::<Mutex<()>>::default());
        let (commands, inbox) = channel();
        let (posted, turn) = (Arc::clone(&latest), Arc::clone(&queue_turn));
        let post = move |moment: Moment| {
            *lock(&posted) = moment;
            announce();
        };
        let thread = std::thread::spawn(move || play(player, &inbox, &turn, post));
        Self { commands: Some(commands), latest, queue_turn, thread: Some(thread) }
    }

    pub fn send(&self, command: Command) {
        // The thread outlives the sender, unless it has panicked, which its own message reports.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
    }

    pub fn latest(&self) -> Moment {
        lock(&self.latest).clone()
    }

    /// Keeps the simulation off the queue for as long as the guard lives. It waits for the step in progress.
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

fn play(mut player: Player, inbox: &Receiver<Command>, queue_turn: &Mutex<()>, post: impl Fn(Moment)) {
    let (mut next_step, mut next_watch, mut was_saved) = (Instant::now(), Instant::now(), false);
    loop {
        let is_running =
            !player.is_paused && !player.moment.problem.as_ref().is_some_and(|(_, has_stopped)| *has_stopped);
        // The least wait lets the window take its turn at the queue.
        let wait =
            if is_running { next_step.min(next_watch) } else { next_watch }.saturating_duration_since(Instant::now());
        let mut commands: Vec<_> = match inbox.recv_timeout(wait.max(Duration::from_micros(200))) {
            Ok(first) => std::iter::once(first).chain(inbox.try_iter()).collect(),
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return,
        };
        // Of a run of these, only the last matters.
        commands.reverse();
        commands.dedup_by(|earlier, later| {
            matches!((earlier, later), (Command::Drag(_), Command::Drag(_)) | (Command::Load(..), Command::Load(..)))
        });
        commands.reverse();

        let now = Instant::now();
        if now >= next_watch {
            // A file is read once it has stopped changing, and not while it is half written.
            let is_changing = player.have_files_changed();
            commands.extend(
                (was_saved && !is_changing)
                    .then(|| Command::Load(player.moment.source.clone(), player.moment.is_reference)),
            );
            (next_watch, was_saved) = (now + WATCH_PERIOD, is_changing);
        }
        if is_running && now >= next_step {
            // Time lost to slow steps is not made up.
            next_step =
                (next_step + Duration::from_secs_f64(player.run.world.settings().time_step() / player.pace)).max(now);
            commands.insert(0, Command::Step);
        }
        for command in commands {
            if let Command::Load(..) = command {
                post(Moment { is_loading: true, ..player.moment.clone() });
            }
            let _turn = lock(queue_turn);
            player.obey(command);
            post(player.moment.clone());
        }
    }
}
