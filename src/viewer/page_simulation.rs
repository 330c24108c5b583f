//! Steps the scene in a task of its own, which yields to the browser whenever it waits.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_channel::oneshot;
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Promise;
use web_time::Duration;

use super::moment::{Command, Moment};
use super::player::Player;
use super::schedule::Schedule;
use crate::scene::Run;
use crate::{Error, Result};

/// How often a hidden page looks whether it is shown again.
const HIDDEN_PERIOD: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug)]
pub enum Export {
    States,
    SavedWorld,
}

#[derive(Debug)]
enum Request {
    Command(Command),
    Export(Export, oneshot::Sender<Result<Vec<u8>>>),
}

/// The viewer's end of the simulation. The task ends when the last clone is dropped.
#[derive(Clone, Debug)]
pub struct Simulation {
    requests: UnboundedSender<Request>,
    latest: Rc<RefCell<Moment>>,
}

/// What the task tells after each change.
pub struct Word<'a> {
    pub moment: &'a Moment,
    pub is_paused: bool,
    /// The kernels compiled so far, and in all.
    pub compiling: Option<[usize; 2]>,
}

impl Simulation {
    pub fn start(player: Player, announce: impl Fn(Word<'_>) + 'static) -> Self {
        let ((requests, inbox), latest) = (unbounded(), Rc::new(RefCell::new(player.moment.clone())));
        let posted = Rc::clone(&latest);
        wasm_bindgen_futures::spawn_local(play(player, inbox, move |word| {
            posted.replace(word.moment.clone());
            announce(word);
        }));
        Self { requests, latest }
    }

    pub fn send(&self, command: Command) {
        let _ = self.requests.unbounded_send(Request::Command(command));
    }

    pub fn latest(&self) -> Moment {
        self.latest.borrow().clone()
    }

    /// It is made between two steps.
    pub async fn export(&self, export: Export) -> Result<Vec<u8>> {
        let (sender, bytes) = oneshot::channel();
        let _ = self.requests.unbounded_send(Request::Export(export, sender));
        bytes.await.unwrap_or(Err(Error::DeviceLost))
    }
}

async fn sleep(time: Duration) {
    let milliseconds = time.as_micros().div_ceil(1000) as i32;
    let timer = Promise::new(&mut |resolve, _| {
        let _ = web_sys::window()
            .map(|window| window.set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds));
    });
    let _ = JsFuture::from(timer).await;
}

fn is_hidden() -> bool {
    web_sys::window().and_then(|window| window.document()).is_some_and(|document| document.hidden())
}

async fn exported(run: &mut Run, export: Export) -> Result<Vec<u8>> {
    let Export::States = export else { return run.to_bytes_async().await };
    let (states, mut bytes) = (run.world.read_states().await?, Vec::new());
    let failure =
        |error: std::io::Error| Error::Io { kind: error.kind(), message: format!("cannot write the states: {error}") };
    crate::export::write_csv(&mut bytes, run, &states).map_err(failure).map(|()| bytes)
}

async fn prepare(player: &mut Player, post: &impl Fn(Word<'_>)) {
    let (moment, is_paused) = (player.moment.clone(), player.is_paused);
    player.prepare(|done, all| post(Word { moment: &moment, is_paused, compiling: Some([done, all]) })).await;
}

async fn play(mut player: Player, mut inbox: UnboundedReceiver<Request>, post: impl Fn(Word<'_>)) {
    let tell = |moment: &Moment, is_paused: bool| post(Word { moment, is_paused, compiling: None });
    if player.moment.source.needs_gauge() {
        tell(&Moment { is_loading: true, ..player.moment.clone() }, player.is_paused);
        player.suit_the_adapter().await;
    }
    prepare(&mut player, &post).await;
    tell(&player.moment, player.is_paused);
    let mut schedule = Schedule::new();
    loop {
        let (wait, mut requests) = (if is_hidden() { HIDDEN_PERIOD } else { schedule.wait(&player) }, Vec::new());
        // A timer takes 4 ms at the least, and a step that is due yields anyway.
        if !wait.is_zero() {
            match select(inbox.next(), pin!(sleep(wait))).await {
                Either::Left((None, _)) => return,
                Either::Left((first, _)) => requests.extend(first),
                Either::Right(_) => {}
            }
        }
        requests.extend(std::iter::from_fn(|| inbox.try_recv().ok()));
        let mut commands = Vec::new();
        for request in requests {
            match request {
                Request::Command(command) => commands.push(command),
                Request::Export(export, sender) => _ = sender.send(exported(&mut player.run, export).await),
            }
        }
        for command in if is_hidden() { commands } else { schedule.due(&mut player, commands) } {
            let is_load = matches!(command, Command::Load(..));
            if is_load {
                tell(&Moment { is_loading: true, problem: None, ..player.moment.clone() }, player.is_paused);
                // Making a scene holds the thread, so the page first gets time to say so.
                sleep(Duration::from_millis(30)).await;
            }
            player.obey(command).await;
            if is_load && player.moment.problem.is_none() {
                prepare(&mut player, &post).await;
            }
            tell(&player.moment, player.is_paused);
        }
    }
}
