//! When the player steps, and when it looks at its files.

use web_time::{Duration, Instant};

use super::Source;
use super::moment::Command;
use super::player::Player;
use crate::scene::BuiltIn;

/// How often the scene's files are looked at.
const WATCH_PERIOD: Duration = Duration::from_millis(250);

pub struct Schedule {
    next_step: Instant,
    next_watch: Instant,
    was_saved: bool,
}

impl Schedule {
    pub fn new() -> Self {
        Self { next_step: Instant::now(), next_watch: Instant::now(), was_saved: false }
    }

    /// The time until something is due.
    pub fn wait(&self, player: &Player) -> Duration {
        let next = if player.is_running() { self.next_step.min(self.next_watch) } else { self.next_watch };
        next.saturating_duration_since(Instant::now())
    }

    /// The commands that have come, with those that are due.
    pub fn due(&mut self, player: &mut Player, mut commands: Vec<Command>) -> Vec<Command> {
        resolve_turns(&mut commands, &player.moment.source, player.moment.is_reference);
        // Of a run of these, only the last matters.
        commands.reverse();
        commands.dedup_by(|earlier, later| {
            matches!((earlier, later), (Command::Drag(_), Command::Drag(_)) | (Command::Load(..), Command::Load(..)))
        });
        commands.reverse();

        let now = Instant::now();
        if now >= self.next_watch {
            // A file is read once it has stopped changing, and not while it is half written.
            let is_changing = player.have_files_changed();
            commands.extend(
                (self.was_saved && !is_changing)
                    .then(|| Command::Load(player.moment.source.clone(), player.moment.is_reference)),
            );
            (self.next_watch, self.was_saved) = (now + WATCH_PERIOD, is_changing);
        }
        if player.is_running() && now >= self.next_step {
            // Time lost to slow steps is not made up.
            let period = Duration::from_secs_f64(player.run.world.settings().time_step() / player.pace);
            self.next_step = (self.next_step + period).max(now);
            commands.insert(0, Command::Step);
        }
        commands
    }
}

/// Each turn counts from the scene that was last asked for, so that none is lost while one loads.
fn resolve_turns(commands: &mut [Command], present: &Source, is_reference: bool) {
    let (all, mut name) = (BuiltIn::all(), present.name());
    for command in commands {
        if let Command::Turn(by) = *command {
            let index = all.iter().position(|scene| scene.name() == name);
            let next = index.map_or(0, |index| (index as isize + by).rem_euclid(all.len() as isize) as usize);
            *command = Command::Load(Source::BuiltIn(all[next], None), is_reference);
        }
        if let Command::Load(source, _) = command {
            name = source.name();
        }
    }
}

#[test]
fn turns_add_up() {
    let (all, mut commands) = (BuiltIn::all(), [-1, 1, 1, 1].map(Command::Turn));
    resolve_turns(&mut commands, &Source::BuiltIn(all[0], None), false);
    let names = commands.map(|command| if let Command::Load(source, _) = command { source.name() } else { panic!() });
    assert_eq!(names, [all.len() - 1, 0, 1, 2].map(|index| all[index].name()));
}
