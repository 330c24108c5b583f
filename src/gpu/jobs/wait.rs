//! Waiting for jobs: in place, or in a browser by yielding.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use web_time::Instant;

use super::Jobs;
use crate::gpu::readback::download::Bell;
use crate::model::{Error, Result};
use crate::platform::waiting::IN_BROWSER;

/// How long a callback may be in another thread's hands.
const CALLBACK_GRACE: Duration = Duration::from_millis(250);
/// A browser takes milliseconds to say that work is done, so a step that yields does so after this many dispatches.
pub const HELD_IN_A_TURN: usize = 4;

/// A world's jobs, which it shares with the handles of its reads.
#[derive(Clone, Debug)]
pub struct Queue(Arc<Mutex<Jobs>>);

/// What a browser has to yield for.
enum Awaited {
    Nothing,
    /// All that has been submitted.
    Work,
    Download(Bell),
}

impl Queue {
    pub fn new(jobs: Jobs) -> Self {
        Self(Arc::new(Mutex::new(jobs)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Jobs> {
        self.0.lock()
    }

    /// As `Jobs::wait_until`, but a browser yields.
    pub async fn await_until(&self, is_enough: impl Fn(&Jobs) -> bool) -> Result<()> {
        if !IN_BROWSER {
            return self.lock().wait_until(is_enough);
        }
        let gpu = self.lock().encoder.gpu.clone();
        if !self.lock().lent.is_empty() {
            // WebGPU maps buffers before it tells of work that was submitted after them.
            gpu.finish().await.and_then(|()| self.lock().poll())?;
            if !self.lock().lent.is_empty() {
                return Err(Error::NotSubmitted);
            }
        }
        loop {
            let awaited = self.lock().go_on(&is_enough)?;
            match awaited {
                Awaited::Nothing => break,
                Awaited::Work => gpu.finish().await.map_err(|error| self.lock().lose(error))?,
                Awaited::Download(bell) => _ = bell.await,
            }
        }
        if self.lock().timing.is_some() {
            gpu.finish().await.and_then(|()| self.lock().poll())?;
        }
        Ok(())
    }
}

impl Jobs {
    /// Submits, and waits until enough is done, or all. A browser refuses to, unless all that is left are changes,
    /// which nobody can tell from finished ones.
    pub fn wait_until(&mut self, is_enough: impl Fn(&Self) -> bool) -> Result<()> {
        if IN_BROWSER {
            self.progress()?;
            return if !is_enough(self) && self.is_busy() { Err(Error::WouldBlock) } else { Ok(()) };
        }
        self.wait_for_lent()?;
        self.submit()?;
        while let Some(oldest) = self.queue.front().filter(|_| !is_enough(self)) {
            let submission_index = oldest.submission.clone();
            self.poll_device(wgpu::PollType::Wait { submission_index, timeout: None })?;
            self.submit()?;
        }
        if self.timing.is_some() && self.queue.is_empty() {
            self.poll_device(wgpu::PollType::wait_indefinitely())?;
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

    /// Does all that a browser can without yielding.
    fn go_on(&mut self, is_enough: impl Fn(&Self) -> bool) -> Result<Awaited> {
        self.progress()?;
        let (gpu, held) = (&self.encoder.gpu, &mut self.encoder.held);
        if !held.is_empty() {
            gpu.guarded(|| gpu.0.queue.submit(held.drain(..held.len().min(HELD_IN_A_TURN))))?;
            return Ok(Awaited::Work);
        }
        let oldest = self.queue.front().filter(|_| !is_enough(self));
        let download = oldest.and_then(|job| job.rest.as_ref().or(job.recording.as_ref().map(|made| &made.download)));
        Ok(download.and_then(|download| download.bell.clone()).map_or(Awaited::Nothing, Awaited::Download))
    }
}
