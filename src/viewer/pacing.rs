//! Whether the player waits for each step. Some browsers take 100 ms to say that any work is done, however little.

use web_time::{Duration, Instant};

use crate::gpu::HELD_IN_A_TURN;
use crate::platform::waiting::IN_BROWSER;
use crate::{Gpu, Result};

/// Frames get on the queue between the kernels of a step that is slower than this. A browser pays more for each turn.
const SLOW_STEP: Duration = Duration::from_millis(if IN_BROWSER { 400 } else { 60 });
/// A wait that is slower than this takes much of a frame.
const SLOW_WAIT: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// A kernel at a time, so that frames get on the queue in between.
    Yielding,
    Waiting,
    /// Steps are queued with no wait between them.
    Ahead,
}

#[derive(Clone, Copy, Debug)]
pub struct Pacing {
    pub pace: Pace,
    /// The least time that a wait has taken.
    wait: Option<Duration>,
}

/// The time that a wait for nothing takes.
pub async fn least_wait(gpu: &Gpu) -> Result<Duration> {
    let mut least = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        gpu.finish().await?;
        least = least.min(start.elapsed());
    }
    Ok(least)
}

impl Pacing {
    /// A first step's time is not known.
    pub const FIRST: Self = Self { pace: Pace::Yielding, wait: None };

    /// Times a wait for nothing, once. Where waits are slow, turns would cost more than any first step.
    pub async fn measure(&mut self, gpu: &Gpu) -> Result<()> {
        if self.wait.is_none() {
            self.wait = Some(least_wait(gpu).await?);
            self.pace = if self.wait > Some(SLOW_WAIT) { Pace::Waiting } else { Pace::Yielding };
        }
        Ok(())
    }

    /// Learns from a step of so many dispatches that was done after this time. The result is that less the waits.
    pub fn follow(&mut self, elapsed: Duration, dispatches: u32) -> Duration {
        let turns = if IN_BROWSER { dispatches / HELD_IN_A_TURN as u32 } else { dispatches };
        let wait = self.wait.unwrap_or_default();
        let busy = elapsed.saturating_sub(wait * if self.pace == Pace::Yielding { turns + 1 } else { 1 });
        self.pace = match self.pace {
            Pace::Ahead if busy < 2 * wait => Pace::Ahead,
            Pace::Waiting if busy < wait && wait > SLOW_WAIT => Pace::Ahead,
            Pace::Waiting | Pace::Yielding if busy > SLOW_STEP.max(wait * turns) => Pace::Yielding,
            _ => Pace::Waiting,
        };
        busy
    }
}

#[test]
fn slow_waits_are_not_taken_for_slow_steps() {
    let paces = |wait: u64, steps: [u64; 4]| {
        let mut pacing = Pacing { wait: Some(Duration::from_millis(wait)), ..Pacing::FIRST };
        steps.map(|step| {
            let waits = if pacing.pace == Pace::Yielding { 61 } else { 1 };
            pacing.follow(Duration::from_millis(step + waits * wait), 60);
            pacing.pace
        })
    };
    assert_eq!(paces(100, [2, 2, 2, 900]), [Pace::Waiting, Pace::Ahead, Pace::Ahead, Pace::Waiting]);
    assert_eq!(paces(1, [2, 900, 900, 2]), [Pace::Waiting, Pace::Yielding, Pace::Yielding, Pace::Waiting]);
}
