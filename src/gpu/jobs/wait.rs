//! Waiting for jobs: in place, or in a browser by yielding.

use web_time::{Duration, Instant};

use super::{Job, Jobs};
use crate::model::{Error, Result};
use crate::waiting::IN_BROWSER;

/// How long a callback may be in another thread's hands.
const CALLBACK_GRACE: Duration = Duration::from_millis(250);
/// A browser takes milliseconds to say that work is done, so a step that yields does so after this many dispatches.
const HELD_IN_A_TURN: usize = 4;

impl Jobs {
    /// Submits, and waits until no more than `allowed` jobs are unfinished. A browser refuses to, unless all are changes,
    /// which nobody can tell from finished ones.
    pub fn wait(&mut self, allowed: usize) -> Result<()> {
        if IN_BROWSER {
            self.poll().and_then(|()| self.submit())?;
            return if self.queue.len() > allowed && self.is_busy() { Err(Error::WouldBlock) } else { Ok(()) };
        }
        self.wait_for_lent()?;
        self.submit()?;
        while self.queue.len() > allowed {
            let submission_index = self.queue[0].submission.clone();
            self.poll_device(wgpu::PollType::Wait { submission_index, timeout: None })?;
            self.submit()?;
        }
        Ok(())
    }

    /// Waits for the caller's encoders, which must have been submitted by now.
    fn wait_for_lent(&mut self) -> Result<()> {
        let mut deadline = None;
        while !self.lent.is_empty() {
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return Err(Error::NotSubmitted);
            }
            self.poll_device(wgpu::PollType::wait_indefinitely())?;
            // The GPU has now done all that was submitted, however long that took. But another thread's poll may have
            // taken the callback that says so, and not yet run it.
            deadline.get_or_insert_with(|| Instant::now() + CALLBACK_GRACE);
            std::thread::yield_now();
        }
        Ok(())
    }

    pub async fn wait_async(&mut self, allowed: usize) -> Result<()> {
        if !IN_BROWSER {
            return self.wait(allowed);
        }
        let gpu = self.encoder.gpu.clone();
        if !self.lent.is_empty() {
            // WebGPU maps buffers before it tells of work that was submitted after them.
            gpu.finish().await.and_then(|()| self.poll())?;
            if !self.lent.is_empty() {
                return Err(Error::NotSubmitted);
            }
        }
        loop {
            self.poll().and_then(|()| self.submit())?;
            while !self.encoder.held.is_empty() {
                let turn = self.encoder.held.len().min(HELD_IN_A_TURN);
                gpu.guarded(|| gpu.0.queue.submit(self.encoder.held.drain(..turn)))?;
                gpu.finish().await.map_err(|error| self.lose(error))?;
            }
            let is_due = self.queue.len() > allowed;
            match self.queue.front_mut().filter(|_| is_due) {
                Some(Job { rest: Some(download), .. }) => download.arrival().await,
                Some(Job { recording: Some(recording), .. }) => recording.download.arrival().await,
                _ => return Ok(()),
            }
        }
    }
}
