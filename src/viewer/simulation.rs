//! Steps the scene on a thread of its own, so that a slow step never holds up the window.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::moment::{Command, Moment};
use super::player::Player;
use super::schedule::Schedule;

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
    let mut schedule = Schedule::new();
    loop {
        // The least wait lets the window take its turn at the queue.
        let commands = match inbox.recv_timeout(schedule.wait(&player).max(Duration::from_micros(200))) {
            Ok(first) => std::iter::once(first).chain(inbox.try_iter()).collect(),
            Err(RecvTimeoutError::Timeout) => Vec::new(),
            Err(RecvTimeoutError::Disconnected) => return,
        };
        for command in schedule.due(&mut player, commands) {
            if let Command::Load(..) = command {
                post(Moment { is_loading: true, ..player.moment.clone() });
            }
            let _turn = lock(queue_turn);
            pollster::block_on(player.obey(command));
            post(player.moment.clone());
        }
    }
}
