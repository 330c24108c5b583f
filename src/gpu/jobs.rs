//! The queue of work that the GPU has not yet confirmed, which is what makes an overflow harmless.
//!
//! Edits, steps and reads are jobs, run in order. When a step does not fit, the GPU halts before it has written anything
//! lasting, and every later job does nothing. Each job's status comes back on its own. On seeing a halt the host makes
//! room and records that job and all after it again.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::download::{Fate, records};
use super::encode::{Encoder, Recording};
use super::records::{Counters, Plan, Report};
use super::timing::{kernel_times, solver_bytes};
use super::work::Work;
use crate::model::{Error, JointId, News, Result, StepReport};

/// How long a callback may be in another thread's hands.
const CALLBACK_GRACE: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Answer {
    pub counters: Counters,
    /// What the job read.
    pub parts: Vec<Vec<u8>>,
}

/// Filled when the job is done, or dropped for an error.
pub type Reply = Arc<OnceLock<Result<Answer>>>;

#[derive(Debug)]
struct Job {
    number: u64,
    work: Work,
    reply: Reply,
    recording: Option<Recording>,
    submission: Option<wgpu::SubmissionIndex>,
}

/// What was recorded into an encoder of the caller's, which may not have been submitted yet.
#[derive(Debug)]
struct Lent {
    fate: Arc<OnceLock<Fate>>,
    /// The copies of outgrown buffers that are in it.
    moves: Vec<[wgpu::Buffer; 2]>,
}

#[derive(Debug)]
pub struct Jobs {
    pub encoder: Encoder,
    queue: VecDeque<Job>,
    lent: Vec<Lent>,
    is_halted: bool,
    /// Why nothing more can be known of the world.
    loss: Option<Error>,
    /// How many jobs have ever been pushed.
    pub pushed: u64,
    pub news: Vec<News>,
    pub completed_steps: u64,
    pub report: StepReport,
}

impl Jobs {
    pub fn new(encoder: Encoder) -> Self {
        Self {
            encoder,
            queue: VecDeque::new(),
            is_halted: false,
            lent: Vec::new(),
            loss: None,
            pushed: 0,
            news: Vec::new(),
            completed_steps: 0,
            report: StepReport::default(),
        }
    }

    pub fn push(&mut self, work: Work) -> Reply {
        self.pushed += 1;
        let reply = Reply::default();
        self.queue.push_back(Job {
            number: self.pushed - 1,
            work,
            reply: Arc::clone(&reply),
            recording: None,
            submission: None,
        });
        reply
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn steps_in_flight(&self) -> u64 {
        self.queue.iter().filter(|job| job.work.ends_step()).count() as u64
    }

    /// The number of jobs, from the first on, that are all finished.
    pub fn done(&self) -> u64 {
        self.queue.front().map_or(self.pushed, |job| job.number)
    }

    /// Records every job that is not yet recorded into the caller's encoder. Gives the number of steps among them.
    pub fn record_for_caller(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<u32> {
        self.loss.clone().map_or(Ok(()), Err)?;
        let first = self.queue.iter().position(|job| job.recording.is_none()).unwrap_or(self.queue.len());
        let (gpu, is_yielding) = (self.encoder.gpu.clone(), std::mem::take(&mut self.encoder.is_yielding));
        let outcome = gpu.guarded(|| self.record(encoder));
        self.encoder.is_yielding = is_yielding;
        let recordings = self.queue.iter_mut().skip(first).filter_map(|job| job.recording.as_mut());
        self.lent.extend(
            recordings
                .map(|made| Lent { fate: Arc::clone(&made.download.fate), moves: std::mem::take(&mut made.moves) }),
        );
        outcome.map_err(|error| self.lose(error))??;
        Ok(self.queue.iter().skip(first).filter(|job| job.work.ends_step()).count() as u32)
    }

    /// The encoder must be submitted even if this fails.
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if std::mem::take(&mut self.is_halted) {
            self.encoder.resume(encoder);
        }
        let first = self.queue.iter().position(|job| job.recording.is_none()).unwrap_or(self.queue.len());
        for index in first..self.queue.len() {
            match self.encoder.record(encoder, &self.queue[index].work) {
                Ok(recording) => self.queue[index].recording = Some(recording),
                Err(error) => return Err(self.abandon(index, error)),
            }
        }
        Ok(())
    }

    /// While a caller's encoder is out this does nothing, as nothing may overtake that.
    pub fn submit(&mut self) -> Result<()> {
        self.loss.clone().map_or(Ok(()), Err)?;
        if !self.lent.is_empty() {
            return Ok(());
        }
        let Some(first) = self.queue.iter().position(|job| job.recording.is_none()) else { return Ok(()) };
        let gpu = self.encoder.gpu.clone();
        let submitted = gpu.guarded(|| {
            let mut encoder =
                gpu.0.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("jostle") });
            (self.record(&mut encoder), gpu.0.queue.submit([encoder.finish()]))
        });
        let (outcome, submission) = submitted.map_err(|error| self.lose(error))?;
        self.queue.iter_mut().skip(first).for_each(|job| job.submission = Some(submission.clone()));
        outcome
    }

    /// Takes in what the GPU has finished, without waiting.
    pub fn poll(&mut self) -> Result<()> {
        self.poll_device(wgpu::PollType::Poll)
    }

    /// Submits, and waits until no more than `allowed` jobs are unfinished.
    pub fn wait(&mut self, allowed: usize) -> Result<()> {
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

    /// Takes back the jobs in encoders that the caller has dropped, to record them again.
    fn take_back_dropped(&mut self) -> Result<()> {
        let is_dropped = |fate: &OnceLock<Fate>| fate.get() == Some(&Fate::Dropped);
        let Some(first) = self.lent.iter().position(|lent| is_dropped(&lent.fate)) else { return Ok(()) };
        if !self.lent[first..].iter().all(|lent| is_dropped(&lent.fate)) {
            return Err(Error::Device(
                "an encoder that held a step was dropped after a later step had been recorded".into(),
            ));
        }
        self.encoder.buffers.moves.splice(..0, self.lent.drain(first..).flat_map(|lent| lent.moves));
        self.encoder.parameters = None;
        for job in self.queue.iter_mut().filter(|job| job.submission.is_none()) {
            job.recording.take_if(|recording| is_dropped(&recording.download.fate));
        }
        Ok(())
    }

    fn poll_device(&mut self, how: wgpu::PollType) -> Result<()> {
        self.loss.clone().map_or(Ok(()), Err)?;
        self.encoder.gpu.poll(how).and_then(|()| self.take_back_dropped()).map_err(|error| self.lose(error))?;
        self.lent.retain(|lent| lent.fate.get().is_none_or(|&fate| fate == Fate::Dropped));
        while let Some(recording) = self.queue.front().and_then(|job| job.recording.as_ref()) {
            match recording.download.parts() {
                Ok(Some(parts)) => self.retire(parts)?,
                Ok(None) => break,
                Err(error) => return Err(self.lose(error)),
            }
        }
        Ok(())
    }

    fn retire(&mut self, mut parts: Vec<Vec<u8>>) -> Result<()> {
        let plan: Plan = bytemuck::pod_read_unaligned(&parts[0]);
        let counters: Counters = bytemuck::pod_read_unaligned(&parts[1]);
        if plan.halted != 0 {
            self.is_halted = true;
            self.report.replays += 1;
            self.queue.iter_mut().for_each(|job| (job.recording, job.submission) = (None, None));
            return self.encoder.capacity.grow(&counters).map_err(|error| self.abandon(0, error));
        }
        let Some(Job { work, reply, recording: Some(recording), .. }) = self.queue.pop_front() else { return Ok(()) };
        let mut reads = parts.split_off(3);
        if let Work::Step(conditions, _) = work {
            self.encoder.capacity.follow(&counters);
            self.report = StepReport {
                ball_contacts: counters.balls,
                manifolds: counters.manifolds,
                asleep: counters.asleep,
                set_aside: counters.set_aside,
                substeps: conditions.part.count * conditions.settings.substeps(),
                dispatches: recording.dispatches.len() as u32,
                solver_bytes: solver_bytes(&counters, &conditions),
                replays: self.report.replays,
                kernel_times: kernel_times(&self.encoder.gpu, &recording.dispatches, &parts[2]),
            };
            let broken = |[slot, generation, force, _]: [u32; 4]| (JointId { slot, generation }, f32::from_bits(force));
            self.news.push(News {
                step: self.completed_steps + 1,
                part: conditions.part,
                overlap: counters.lasting_overlap,
                overlap_limit: conditions.settings.overlap_limit(),
                time_step: conditions.settings.time_step(),
                sightings: records(&reads[0]).take(counters.reports as usize).map(Report::sighting).collect(),
                breaks: records(&reads[1]).take(counters.breaks as usize).map(broken).collect(),
            });
            self.completed_steps += u64::from(conditions.part.is_last());
            reads.clear();
        }
        let _ = reply.set(Ok(Answer { counters, parts: reads }));
        Ok(())
    }

    /// Drops the jobs from `first` on that cannot be done. Changes stay, so that nothing the caller did is lost.
    fn abandon(&mut self, first: usize, error: Error) -> Error {
        for job in self.queue.split_off(first) {
            match job.work {
                _ if job.work.is_change() => self.queue.push_back(job),
                _ => drop(job.reply.set(Err(error.clone()))),
            }
        }
        error
    }

    /// Nothing more can be known of the world.
    fn lose(&mut self, error: Error) -> Error {
        self.loss = Some(error.clone());

        self.queue.drain(..).for_each(|job| drop(job.reply.set(Err(error.clone()))));
        error
    }
}
