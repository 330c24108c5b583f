//! Stopping cleanly on Ctrl-C, SIGTERM or SIGHUP.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::failure::warn;

/// `timeout`, and a terminal that closes, send their signal twice within this time.
const ECHO: Duration = Duration::from_millis(100);

static INTERRUPTED: OnceLock<Instant> = OnceLock::new();

/// From now on, a signal asks for a clean stop. A second one ends the program at once, and leaves `outputs` as they
/// were.
pub fn catch_interrupts(outputs: Vec<PathBuf>) {
    let handler = move || {
        if INTERRUPTED.get_or_init(Instant::now).elapsed() > ECHO {
            outputs.iter().for_each(crate::platform::atomic_file::remove_unfinished_beside);
            std::process::exit(130);
        }
    };
    // SAFETY: ignoring a signal runs no code.
    #[cfg(unix)]
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    // `nohup` has had SIGHUP ignored, and it must stay so.
    #[cfg(unix)]
    let is_under_nohup = ignore_hangups() == libc::SIG_IGN;
    if let Err(error) = ctrlc::set_handler(handler) {
        warn(format_args!("Ctrl-C will not stop cleanly: {error}"));
    }
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangups();
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.get().is_some()
}
