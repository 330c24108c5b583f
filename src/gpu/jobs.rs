//! The queue of work that the GPU has not yet confirmed, which is what makes an overflow harmless.
//!
//! Edits, steps and reads are jobs, run in order. When a step does not fit, the GPU halts before it has written anything
//! lasting, and every later job does nothing. Each job's status comes back on its own. On seeing a halt the host makes
//! room and records that job and all after it again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::buffers::Buffer;
use super::census::Census;
use super::encode::{Encoder, Recording};
use super::records::{Counters, Edit, Plan};
use super::timing::{kernel_times, solver_bytes};
use crate::model::{Error, Result, Settings, StepReport};

/// The world as it was when a job was asked for.
#[derive(Clone, Debug)]
pub struct Scene {
    pub settings: Settings,
    pub census: Census,
    pub slots: u32,
}

#[derive(Debug)]
pub enum Work {
    Edit(Vec<Edit>),
    Step(Scene),
    /// A step of no bodies, in which every kernel runs once: some drivers compile a kernel only then.
    Rehearse(Scene),
    /// Finds the contacts of the present instant, or those that the next step would use.
    Survey {
        scene: Scene,
        looks_ahead: bool,
    },
    /// Copies ranges of bytes.
    Read(Vec<(Buffer, Range<u64>)>),
}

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
    work: Work,
    reply: Reply,
    recording: Option<Recording>,
    submission: Option<wgpu::SubmissionIndex>,
}

#[derive(Debug)]
pub struct Jobs {
    pub encoder: Encoder,
    queue: VecDeque<Job>,
    is_halted: bool,
    is_lost: bool,
    pub completed_steps: u64,
    pub report: StepReport,
}

impl Jobs {
    pub fn new(encoder: Encoder) -> Self {
        Self {
            encoder,
            queue: VecDeque::new(),
            is_halted: false,
            is_lost: false,
            completed_steps: 0,
            report: StepReport::default(),
        }
    }

    pub fn push(&mut self, work: Work) -> Reply {
        let reply = Reply::default();
        self.queue.push_back(Job { work, reply: Arc::clone(&reply), recording: None, submission: None });
        reply
    }

    pub fn steps_in_flight(&self) -> u64 {
        self.queue.iter().filter(|job| matches!(job.work, Work::Step(_))).count() as u64
    }

    /// Records every job that is not yet recorded. The encoder must be submitted even if this fails.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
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

    pub fn submit(&mut self) -> Result<()> {
        if self.is_lost {
            return Err(Error::DeviceLost);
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
        self.submit()?;
        while self.queue.len() > allowed {
            let (before, submission_index) = (self.queue.len(), self.queue[0].submission.clone());
            let is_own = submission_index.is_some();
            self.poll_device(wgpu::PollType::Wait { submission_index, timeout: None })?;
            // Another thread's poll may have taken this job's callback and not yet run it.
            if self.queue.len() == before && !self.is_halted {
                if !is_own {
                    return Err(Error::Device(
                        "the encoder that holds a step must be submitted before its results are awaited".into(),
                    ));
                }
                std::thread::yield_now();
            }
            self.submit()?;
        }
        Ok(())
    }

    fn poll_device(&mut self, how: wgpu::PollType) -> Result<()> {
        if self.is_lost {
            return Err(Error::DeviceLost);
        }
        self.encoder.gpu.poll(how).map_err(|error| self.lose(error))?;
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
        if let Work::Step(scene) = work {
            self.encoder.capacity.follow(&counters);
            self.completed_steps += 1;
            self.report = StepReport {
                ball_contacts: counters.balls,
                manifolds: counters.manifolds,
                set_aside: counters.set_aside,
                dispatches: recording.dispatches.len() as u32,
                solver_bytes: solver_bytes(&counters, &scene),
                replays: self.report.replays,
                kernel_times: kernel_times(&self.encoder.gpu, &recording.dispatches, &parts[2]),
            };
        }
        let _ = reply.set(Ok(Answer { counters, parts: parts.split_off(3) }));
        Ok(())
    }

    /// Drops the jobs from `first` on that cannot be done. Edits stay, so that nothing the caller did is lost.
    fn abandon(&mut self, first: usize, error: Error) -> Error {
        for job in self.queue.split_off(first) {
            match job.work {
                Work::Edit(_) => self.queue.push_back(job),
                _ => drop(job.reply.set(Err(error.clone()))),
            }
        }
        error
    }

    /// Nothing more can be known of the world. 
    fn lose(&mut self, error: Error) -> Error {
        self.is_lost = true;
        
        self.queue.drain(..).for_each(|job| drop(job.reply.set(Err(error.clone()))));
        error
    }
}
