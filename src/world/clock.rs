use std::time::Duration;

use crate::model::Settings;

/// Turns the uneven time between frames into whole steps, and keeps what is left over.
///
/// ```
/// use std::time::Duration;
/// let settings = jostle::Settings::default().with_time_step(0.01);
/// let mut clock = jostle::StepClock::default();
/// assert_eq!(clock.advance(Duration::from_millis(25), &settings), 2);
/// assert!((clock.fraction() - 0.5).abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepClock {
    /// In steps.
    left_over: f64,
    most_steps: u32,
}

impl Default for StepClock {
    /// Gives at most 4 steps a frame.
    fn default() -> Self {
        Self { left_over: 0.0, most_steps: 4 }
    }
}

impl StepClock {
    /// Gives at most this many steps a frame. Time beyond that is dropped, so that slow steps slow the motion and do
    /// not make each frame longer than the last.
    #[must_use]
    pub fn with_most_steps(self, most_steps: u32) -> Self {
        Self { most_steps, ..self }
    }

    /// Adds a frame's time, and gives the number of steps to take.
    pub fn advance(&mut self, elapsed: Duration, settings: &Settings) -> u32 {
        let steps = self.left_over + elapsed.as_secs_f64() / settings.time_step();
        self.left_over = if steps.is_finite() { steps.fract() } else { 0.0 };
        (steps as u32).min(self.most_steps)
    }

    /// How far the frame is from the last step but one to the last, from 0 to 1: the share to interpolate poses by.
    pub fn fraction(&self) -> f32 {
        self.left_over as f32
    }
}
