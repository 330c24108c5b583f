//! The set paths of machines.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::model::tuning::MOST_TURN;
use glam::{DQuat, DVec3, Vec3};

use super::{BodyDefinition, BodyKind, Pose, Result, validate};

/// A motion cuts a step into no more collision steps than this.
const MOST_MOTION_PARTS: f64 = 256.0;

/// One phase of a kinematic body's [motion](crate::BodyDefinition::with_motion): travel, turning and vibration, all in
/// world axes. Phases may overlap. Each moves the body on from where those that start earlier have put it.
///
/// ```
/// use jostle::{BodyDefinition, Phase, Shape};
/// let bucket = BodyDefinition::kinematic(Shape::cube(0.5)).with_motion([
///     Phase::new(0.0, 1.0).with_linear_velocity([1.0, 0.0, 0.0]),
///     Phase::new(1.0, 2.0).with_angular_velocity([0.0, 0.0, 1.5]).with_pivot([1.0, 2.0, 0.0]),
///     Phase::new(2.0, f64::INFINITY).with_vibration([0.0, 0.002, 0.0], 15.0),
/// ]);
/// # assert!(bucket.validate().is_ok());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Phase {
    pub(crate) times: [f64; 2],
    pub(crate) linear_velocity: [f32; 3],
    pub(crate) angular_velocity: [f32; 3],
    pub(crate) pivot: Option<[f64; 3]>,
    pub(crate) amplitude: [f32; 3],
    pub(crate) frequency: f32,
}

impl Phase {
    /// The most phases of one body.
    pub const MAX_PHASES: usize = 10_000;

    /// From `start` to `stop`, which may be infinite, in s since the body was inserted or reset.
    pub fn new(start: f64, stop: f64) -> Self {
        Self { times: [start, stop], ..Self::default() }
    }

    /// m/s.
    pub fn with_linear_velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { linear_velocity: velocity.into(), ..self }
    }

    /// rad/s, about the body's centre of mass unless there is a [pivot](Self::with_pivot).
    pub fn with_angular_velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self { angular_velocity: velocity.into(), ..self }
    }

    /// The point that it turns about, m. It travels with this phase's linear velocity.
    pub fn with_pivot(self, pivot: impl Into<[f64; 3]>) -> Self {
        Self { pivot: Some(pivot.into()), ..self }
    }

    /// Shifts the body by `amplitude` (m) × sin 2π `frequency` t, with t from the phase's start and the frequency in
    /// Hz.
    pub fn with_vibration(self, amplitude: impl Into<[f32; 3]>, frequency: f32) -> Self {
        Self { amplitude: amplitude.into(), frequency, ..self }
    }

    /// The start and the stop, s.
    pub fn times(&self) -> [f64; 2] {
        self.times
    }

    /// m/s.
    pub fn linear_velocity(&self) -> [f32; 3] {
        self.linear_velocity
    }

    /// rad/s.
    pub fn angular_velocity(&self) -> [f32; 3] {
        self.angular_velocity
    }

    /// m.
    pub fn pivot(&self) -> Option<[f64; 3]> {
        self.pivot
    }

    /// The amplitude (m) and the frequency (Hz).
    pub fn vibration(&self) -> ([f32; 3], f32) {
        (self.amplitude, self.frequency)
    }

    /// Checks every value, as inserting the body would.
    pub fn validate(&self) -> Result<()> {
        validate::number("start_at", self.times[0], 0.0..=1e12)?;
        validate::number("stop_at", self.times[1], self.times[0]..=f64::INFINITY)?;
        validate::vector("linear_velocity", self.linear_velocity, validate::RATE)?;
        validate::vector("angular_velocity", self.angular_velocity, validate::RATE)?;
        validate::vector("pivot", self.pivot.unwrap_or_default(), validate::POSITION)?;
        validate::vector("amplitude", self.amplitude, validate::OFFSET)?;
        validate::number("frequency", self.frequency, 0.0..=1e9)
    }

    /// Whether it moves the body between these times.
    pub(crate) fn acts_within(&self, [from, to]: [f64; 2]) -> bool {
        self.times[0] < to && self.times[1] > from
    }

    /// What it has made of a pose by this time.
    fn applied(&self, pose: Pose, time: f64) -> Pose {
        let (elapsed, wide) = (time.min(self.times[1]) - self.times[0], |vector| Vec3::from(vector).as_dvec3());
        if elapsed <= 0.0 {
            return pose;
        }
        let turn = DQuat::from_scaled_axis(wide(self.angular_velocity) * elapsed);
        let pivot = self.pivot.map_or(pose.position, DVec3::from);
        let shaken = wide(self.amplitude) * (TAU * f64::from(self.frequency) * elapsed).sin();
        let position = pivot + turn * (pose.position - pivot) + wide(self.linear_velocity) * elapsed + shaken;
        Pose { position, rotation: turn * pose.rotation }
    }
}

impl BodyDefinition {
    /// Sets a kinematic body on a path of [phases](Phase), from its starting pose. It follows that exactly, and
    /// refuses any other pose or velocity.
    pub fn with_motion(self, phases: impl IntoIterator<Item = Phase>) -> Self {
        let mut phases: Vec<_> = phases.into_iter().take(Phase::MAX_PHASES + 1).collect();
        phases.sort_by(|one, other| one.times[0].total_cmp(&other.times[0]));
        Self { motion: (!phases.is_empty()).then(|| Arc::new(phases)), ..self }
    }

    /// Its [phases](Self::with_motion), in the order of their starts.
    pub fn motion(&self) -> &[Phase] {
        self.motion.as_ref().map_or(&[], |phases| phases)
    }

    /// Where its motion has put its centre of mass and principal axes after so many seconds.
    pub(crate) fn pose_at(&self, time: f64) -> Pose {
        self.motion().iter().fold(self.starting_pose(), |pose, phase| phase.applied(pose, time))
    }

    /// The collision steps, a power of two, in which straight moves follow its motion between these times.
    pub(crate) fn motion_parts(&self, times: [f64; 2]) -> u32 {
        let rate = |phase: &Phase| {
            let shaking = if phase.amplitude == [0.0; 3] { 0.0 } else { TAU * f64::from(phase.frequency) };
            shaking.max(Vec3::from(phase.angular_velocity).length().into())
        };
        let fastest = self.motion().iter().filter(|phase| phase.acts_within(times)).map(rate).fold(0.0, f64::max);
        ((fastest * (times[1] - times[0]) / (0.5 * MOST_TURN)).ceil().min(MOST_MOTION_PARTS) as u32).next_power_of_two()
    }

    pub(super) fn check_motion(&self) -> Result<()> {
        if self.motion.is_none() {
            return Ok(());
        }
        if self.kind != BodyKind::Kinematic {
            return Err(validate::invalid("motion", "applies only to a kinematic body"));
        }
        if self.starting_velocities() != [Vec3::ZERO; 2] {
            return Err(validate::invalid("motion", "replaces the body's own velocities: give them to a phase"));
        }
        validate::at_most("motion", self.motion().iter(), Phase::MAX_PHASES)?.into_iter().try_for_each(Phase::validate)
    }
}
