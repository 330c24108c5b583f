//! The queue of work that the GPU has not yet confirmed, which is what makes an overflow harmless.
//!
//! Edits, steps and reads are jobs, run in order. When a step does not fit, the GPU halts before it has written
//! anything lasting, and every later job does nothing. Each job's status comes back on its own. On seeing a halt the
//! host makes room and records that job and all after it again.

mod dispatch;
pub mod encode;
pub mod pending;
pub mod reads;
mod submissions;
mod wait;
pub mod work;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

#[cfg(feature = "viewer")]
pub use wait::HELD_IN_A_TURN;
pub use wait::Queue;

use super::effort::provision::most_substeps;
use super::jobs::encode::{Encoder, Recording};
use super::jobs::work::{Conditions, Work};
use super::layout::records::{Counters, Plan, Report};
use super::readback::download::{Bytes, Download, Fate, records};
use super::readback::timing::Timing;
use super::solver::bytes::solver_bytes;
use crate::gpu::device::owned::Owned;
use crate::model::{Error, JointId, Outcome, Result, StepEvents, StepReport};

/// No more jobs than this are with the GPU at once. Metal loses the device if thousands of command buffers are.
const MOST_SUBMITTED: usize = 32;
/// While it catches up after a halt, a caller's encoder gets at most this many steps. Many more could trip a watchdog.
const STEPS_TO_CATCH_UP: u32 = 2;

#[derive(Debug)]
pub struct Answer {
    pub counters: Counters,
    /// What the job read.
    pub parts: Vec<Bytes>,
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
    /// The ends of lists that proved longer than what was read of them.
    rest: Option<Download>,
}

impl Job {
    fn new(number: u64, work: Work) -> Self {
        Self { number, work, reply: Reply::default(), recording: None, submission: None, rest: None }
    }
}

/// What was recorded into an encoder of the caller's, which may not have been submitted yet.
#[derive(Debug)]
struct Lent {
    fate: Arc<OnceLock<Fate>>,
    /// The copies of outgrown buffers that are in it.
    moves: Vec<[Owned; 2]>,
}

#[derive(Debug)]
pub struct Jobs {
    pub encoder: Encoder,
    queue: VecDeque<Job>,
    lent: Vec<Lent>,
    /// Those of jobs that were taken back, until they have been submitted after all, or dropped.
    void: Vec<Recording>,
    /// The count that the GPU has for the jobs so far, which wraps.
    confirmed: u32,
    is_halted: bool,
    /// From a halt until every job has been recorded again.
    is_behind: bool,
    /// Why nothing more can be known of the world.
    loss: Option<Error>,
    /// How many jobs have ever been pushed.
    pub pushed: u64,
    pub outcomes: Vec<Outcome>,
    pub completed_steps: u64,
    pub report: StepReport,
    /// The times that the report still waits for.
    timing: Option<Timing>,
}

/// A download begins with the plan, the counters and the count of confirmed jobs.
const STATUS_PARTS: usize = 3;

fn status(parts: &[Bytes]) -> (Plan, Counters) {
    (bytemuck::pod_read_unaligned(&parts[0]), bytemuck::pod_read_unaligned(&parts[1]))
}

impl Drop for Jobs {
    /// The caller may yet submit an encoder.
    fn drop(&mut self) {
        let recordings = self.queue.drain(..).filter_map(|job| job.recording).chain(self.void.drain(..));
        recordings.filter(|_| !self.lent.is_empty()).for_each(Recording::give_away);
    }
}

impl Jobs {
    pub fn new(encoder: Encoder) -> Self {
        Self {
            encoder,
            queue: VecDeque::new(),
            is_halted: false,
            is_behind: false,
            lent: Vec::new(),
            void: Vec::new(),
            confirmed: 0,
            loss: None,
            pushed: 0,
            outcomes: Vec::new(),
            completed_steps: 0,
            report: StepReport::default(),
            timing: None,
        }
    }

    pub fn push(&mut self, work: Work) -> Reply {
        self.pushed += 1;
        let job = Job::new(self.pushed - 1, work);
        let reply = Arc::clone(&job.reply);
        self.queue.push_back(job);
        reply
    }

    /// The collision steps that a job was split into count as one.
    pub fn len(&self) -> usize {
        (self.pushed - self.done()) as usize
    }

    /// Splits the steps that are not yet recorded into as many collision steps as the islands have lately needed.
    fn split_steps(&mut self) {
        let count = self.encoder.capacity.effort.collision_steps();
        let is_coarse = |job: &Job| matches!(&job.work, Work::Step(conditions, _) if conditions.part.count < count);
        let Some(first) = (self.first_unrecorded()..self.queue.len()).find(|&index| is_coarse(&self.queue[index]))
        else {
            return;
        };
        for job in self.queue.split_off(first) {
            let Work::Step(conditions, pushes) = &job.work else {
                self.queue.push_back(job);
                continue;
            };
            let work = |part| Work::Step(Conditions { part, ..conditions.clone() }, Arc::clone(pushes));
            self.queue.extend(conditions.part.split(count).map(|part| Job::new(job.number, work(part))));
        }
    }

    /// Whether anything but changes is unfinished.
    pub fn is_busy(&self) -> bool {
        self.queue.iter().any(|job| !job.work.is_change())
    }

    pub fn steps_in_flight(&self) -> u64 {
        self.queue.iter().filter(|job| job.work.ends_step()).count() as u64
    }

    /// The number of jobs, from the first on, that are all finished.
    pub fn done(&self) -> u64 {
        self.queue.front().map_or(self.pushed, |job| job.number)
    }

    fn first_unrecorded(&self) -> usize {
        self.queue.partition_point(|job| job.recording.is_some())
    }

    /// Records the jobs that are not yet recorded into the caller's encoder. Gives the number of steps among them.
    pub fn record_for_caller(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<u32> {
        self.loss.clone().map_or(Ok(()), Err)?;
        self.split_steps();
        let (first, mut steps) = (self.first_unrecorded(), 0);
        let most = if self.is_behind { STEPS_TO_CATCH_UP } else { u32::MAX };
        let fits = |job: &&Job| {
            let is_step = matches!(job.work, Work::Step(..));
            let fits = !is_step || steps < most;
            steps += u32::from(fits && job.work.ends_step());
            fits
        };
        let end = first + self.queue.iter().skip(first).take_while(fits).count();
        self.encoder.is_lent = true;
        let outcome = self.encoder.gpu.clone().guarded(|| self.record(encoder, first..end));
        self.encoder.is_lent = false;
        let recordings = self.queue.iter_mut().skip(first).filter_map(|job| job.recording.as_mut());
        self.lent.extend(
            recordings
                .map(|made| Lent { fate: Arc::clone(&made.download.fate), moves: std::mem::take(&mut made.moves) }),
        );
        outcome.map_err(|error| self.lose(error))?.map(|()| steps)
    }

    /// The encoder must be submitted even if this fails.
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, jobs: Range<usize>) -> Result<()> {
        if std::mem::take(&mut self.is_halted) {
            self.encoder.resume(encoder);
        }
        self.is_behind &= jobs.end < self.queue.len();
        for index in jobs {
            match self.encoder.record(encoder, &self.queue[index].work) {
                Ok(recording) => self.queue[index].recording = Some(recording),
                Err(error) => return Err(self.abandon(index, error)),
            }
        }
        Ok(())
    }

    /// Each submission ends with its first step, so that none holds the GPU for long. While a caller's encoder is out
    /// this does nothing, as nothing may overtake that.
    pub fn submit(&mut self) -> Result<()> {
        self.loss.clone().map_or(Ok(()), Err)?;
        self.split_steps();
        loop {
            let (first, last) = (self.first_unrecorded(), self.queue.len().min(MOST_SUBMITTED));
            if !self.lent.is_empty() || first >= last {
                return Ok(());
            }
            let step = (first..last).find(|&index| matches!(self.queue[index].work, Work::Step(..)));
            let gpu = self.encoder.gpu.clone();
            let submitted = gpu.guarded(|| {
                let descriptor = wgpu::CommandEncoderDescriptor { label: Some("jostle") };
                let mut encoder = gpu.0.device.create_command_encoder(&descriptor);
                let outcome = self.record(&mut encoder, first..step.map_or(last, |step| step + 1));
                let held = &mut self.encoder.held;
                held.push(encoder.finish());
                (outcome, (held.len() == 1).then(|| gpu.0.queue.submit(held.pop())))
            });
            let (outcome, submission) = submitted.map_err(|error| self.lose(error))?;
            let recorded = self.queue.iter_mut().skip(first).take_while(|job| job.recording.is_some());
            recorded.for_each(|job| job.submission = submission.clone());
            outcome?;
        }
    }

    /// Takes in what the GPU has finished, without waiting.
    pub fn poll(&mut self) -> Result<()> {
        self.poll_device(wgpu::PollType::Poll)
    }

    /// The same, and submits what can be.
    pub fn progress(&mut self) -> Result<()> {
        self.poll().and_then(|()| self.submit())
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
        if self.lent.is_empty() && self.encoder.held.is_empty() {
            self.void.clear();
        }
        while let Some(parts) = self.arrived().map_err(|error| self.lose(error))? {
            self.retire(parts)?;
        }
        if let Some(times) = self.timing.as_mut().and_then(|timing| timing.take(&self.encoder.gpu)) {
            (self.report.kernel_times, self.timing) = (times, None);
        }
        Ok(())
    }

    /// All that the oldest job brings back, once that has come.
    fn arrived(&mut self) -> Result<Option<Vec<Bytes>>> {
        let Some(Job { recording: Some(recording), rest, submission, .. }) = self.queue.front_mut() else {
            return Ok(None);
        };
        let ends = rest.as_ref().map(Download::parts).transpose()?;
        let Some(mut parts) = recording.download.parts()?.filter(|_| !matches!(ends, Some(None))) else {
            return Ok(None);
        };
        if let Some(ends) = ends {
            let unread = (STATUS_PARTS..).zip(&recording.lists).filter(|list| list.1.is_some());
            unread
                .zip(ends.into_iter().flatten())
                .for_each(|((part, _), end)| parts[part] = [&*parts[part], &*end].concat().into());
            return Ok(Some(parts));
        }
        let (plan, counters) = status(&parts);
        if bytemuck::pod_read_unaligned::<u32>(&parts[2]) != self.confirmed.wrapping_add((plan.halted == 0).into()) {
            return Err(self.encoder.gpu.0.late_error.get_or_init(|| Error::DeviceLost).clone());
        }
        let end_of = |(list, buffer): (usize, &Option<Owned>)| {
            let (buffer, length) = (buffer.clone()?, reads::lengths(&counters)[list]);
            let read = parts[STATUS_PARTS + list].len() as u64;
            Some((buffer, read..read.max(u64::from(length) * reads::LISTS[list].stride())))
        };
        let ends: Vec<_> = recording.lists.iter().enumerate().filter_map(end_of).collect();
        if plan.halted != 0 || ends.iter().all(|end| end.1.is_empty()) {
            return Ok(Some(parts));
        }
        // No other job touches these buffers, so the copy may overtake a caller's encoder.
        let Encoder { gpu, ring, .. } = &mut self.encoder;
        let download = Download::new(gpu, ring, ends)?;
        let (download, index) = gpu.submit(|encoder| download.record(encoder))?;
        (*rest, *submission) = (Some(download), Some(index));
        Ok(None)
    }

    fn retire(&mut self, mut parts: Vec<Bytes>) -> Result<()> {
        let (plan, counters) = status(&parts);
        if plan.halted != 0 {
            (self.is_halted, self.is_behind) = (true, true);
            self.report.replays += 1;
            self.queue.iter_mut().for_each(|job| job.submission = None);
            self.void.extend(self.queue.iter_mut().filter_map(|job| job.recording.take()));
            return self.encoder.capacity.grow(&counters).map_err(|error| self.abandon(0, error));
        }
        let Some(Job { work, reply, recording: Some(recording), .. }) = self.queue.pop_front() else { return Ok(()) };
        self.confirmed = self.confirmed.wrapping_add(1);
        let mut reads = parts.split_off(STATUS_PARTS);
        self.encoder.ring.put_back(&self.encoder.gpu, recording.download);
        for (list, buffer) in reads::LISTS.into_iter().zip(recording.lists) {
            buffer.into_iter().for_each(|buffer| self.encoder.buffers.hand_back(list, buffer));
        }
        if let Work::Spawn(..) = work {
            let ranks: Vec<u32> = records(&reads[0]).collect();
            self.outcomes.push(Outcome::Room(ranks.windows(2).map(|pair| pair[1] > pair[0]).collect()));
        } else if let Work::Step(conditions, _) = work {
            self.encoder.list_lengths = reads::lengths(&counters);
            self.encoder.capacity.follow(&counters);
            if conditions.part.index == 0 {
                self.report = StepReport {
                    ball_contacts: counters.balls,
                    manifolds: counters.manifolds(),
                    asleep: counters.asleep,
                    substeps: most_substeps(&counters, &conditions.settings),
                    replays: self.report.replays,
                    ..StepReport::default()
                };
            }
            self.report.set_aside = counters.set_aside;
            self.report.dispatches += recording.dispatches;
            self.report.solver_bytes += solver_bytes(&counters, &conditions);
            if conditions.part.is_last() {
                self.encoder.capacity.effort.end_step();
            }
            self.timing = recording.timing;
            let broken =
                |[slot, generation, loads @ ..]: [u32; 4]| (JointId { slot, generation }, loads.map(f32::from_bits));
            self.outcomes.push(Outcome::Step(StepEvents {
                step: self.completed_steps + 1,
                part: conditions.part,
                overlap: counters.lasting_overlap,
                time_step: conditions.settings.time_step(),
                pair_reports: records(&reads[0]).take(counters.reports as usize).map(Report::report).collect(),
                breaks: records(&reads[1]).take(counters.breaks as usize).map(broken).collect(),
            }));
            self.completed_steps += u64::from(conditions.part.is_last());
            reads.clear();
            self.timing.iter_mut().try_for_each(|timing| timing.fetch(&self.encoder.gpu))?;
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
