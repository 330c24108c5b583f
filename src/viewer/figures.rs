//! Steps a run, and keeps the panel's figures.

use std::collections::VecDeque;

use web_time::{Duration, Instant};

use super::pacing::{Pace, Pacing};
use crate::scene::Run;
use crate::{ContactSummary, Gpu, Pending, Result, StepReport, Totals, World};

/// The plot keeps this many steps.
const ENERGY_STEPS: usize = 600;

#[derive(Clone, Debug, Default)]
pub struct Figures {
    pub step_time: Duration,
    /// Of a recent step that was profiled, and the time that it took in all.
    pub report: StepReport,
    pub profiled_time: Duration,
    /// Simulated time over real time, lately.
    pub pace: f64,
    pub contacts: ContactSummary,
    pub is_too_soft: bool,
    pub bodies: usize,
    pub awake: u32,
    pub gpu_bytes: u64,
    /// Kinetic and potential, J, of the latest steps.
    pub energies: VecDeque<[f32; 2]>,
}

pub struct Stepper {
    pacing: Pacing,
    /// When figures that cost a step's time or so are next taken.
    next_figures: Instant,
    /// When the last step began, unless it has been paused since.
    last_step: Option<Instant>,
    /// The figures that are on their way, and when the step before the totals began.
    totals: Option<(Instant, Pending<Totals>)>,
    contacts: Option<Pending<ContactSummary>>,
}

impl Stepper {
    pub fn new() -> Self {
        Self { pacing: Pacing::FIRST, next_figures: Instant::now(), last_step: None, totals: None, contacts: None }
    }

    /// For another run of the same scene, whose steps take as long.
    pub fn restart(&mut self) {
        *self = Self { pacing: self.pacing, ..Self::new() };
    }

    pub fn pause(&mut self) {
        self.last_step = None;
    }

    pub fn runs_ahead(&self, is_paused: bool) -> bool {
        self.pacing.pace == Pace::Ahead && !is_paused
    }

    pub async fn step(&mut self, gpu: &Gpu, run: &mut Run, figures: &mut Figures, is_paused: bool) -> Result<()> {
        self.pacing.measure(gpu).await?;
        let start = Instant::now();
        let surveys = start >= self.next_figures;
        run.world.set_profiling(surveys);
        run.world.backend.on_gpu(|world| {
            world.set_yielding(self.pacing.pace == Pace::Yielding);
            Ok(())
        })?;
        run.advance_async(1).await?;
        run.take_events()?;

        if let Some(last) = self.last_step.replace(start) {
            let pace = run.world.settings().time_step() / (start - last).as_secs_f64().max(1e-9);
            // The mean of the intervals, not of their inverses.
            figures.pace = if figures.pace > 0.0 { 1.0 / (0.9 / figures.pace + 0.1 / pace) } else { pace };
        }
        self.take_figures(&mut run.world, figures, start, surveys, !self.runs_ahead(is_paused)).await
    }

    /// Of the step that began at `start`, or while steps run ahead of an earlier one.
    async fn take_figures(
        &mut self,
        world: &mut World,
        figures: &mut Figures,
        start: Instant,
        surveys: bool,
        waits: bool,
    ) -> Result<()> {
        let (start, mut asked) = self.totals.take().filter(|_| !waits).unwrap_or_else(|| (start, world.read_totals()));
        if waits {
            world.wait_async().await?;
        }
        match asked.poll()? {
            Some(totals) => {
                figures.step_time = self.pacing.follow(start.elapsed(), world.report().dispatches);
                figures.awake = totals.awake;
                figures.energies.push_back([totals.kinetic_energy as f32, totals.potential_energy as f32]);
                figures.energies.drain(..figures.energies.len().saturating_sub(ENERGY_STEPS));
            }
            None => self.totals = Some((start, asked)),
        }
        figures.is_too_soft = world.excess_overlap().is_some();
        if (surveys && waits) || !world.report().kernel_times.is_empty() {
            (figures.report, figures.profiled_time) = (world.report(), figures.step_time);
        }
        if surveys {
            self.contacts = Some(world.read_contact_summary());
            if waits {
                world.wait_async().await?;
            }
            let period = (8 * figures.step_time).clamp(Duration::from_millis(400), Duration::from_secs(3));
            self.next_figures = Instant::now() + period;
        }
        if let Some(mut asked) = self.contacts.take() {
            match asked.poll()? {
                Some(contacts) => figures.contacts = contacts,
                None => self.contacts = Some(asked),
            }
        }
        Ok(())
    }
}
