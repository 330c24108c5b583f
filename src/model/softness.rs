//! What the method makes of a world's settings.

use std::f64::consts::PI;

use super::Settings;
use super::tuning::{AHEAD, BOND_STRETCH, EFFORT_MARGIN, ITERATIONS, OVERLAP_AIM, RECOVERY_STEPS, REST_SPEED};

/// The part of Chebyshev's interval that is used, chosen so that a lone contact is solved exactly.
fn chebyshev_scale() -> f64 {
    (PI / f64::from(4 * ITERATIONS + 2)).cos()
}

/// The weight on the residual in iteration `index` of a substep.
///
/// The weights are the inverse roots of Chebyshev's polynomial of the fourth kind. The first is 1, which solves a lone
/// contact outright. The boldest comes next, so that two gentler iterations follow it.
pub fn iteration_weight(index: u32) -> f64 {
    let root = if index == 0 { ITERATIONS } else { index };
    (chebyshev_scale() / (f64::from(root) * PI / f64::from(2 * ITERATIONS + 1)).sin()).powi(2)
}

/// Contacts are heavily damped springs, as stiff as the iterations of one substep can converge on.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// The length of a substep, s.
    pub substep: f64,
    /// The share of a contact's own mobility that its impulse gives way by.
    pub compliance: f64,
    /// The rate at which overlap is removed, 1/s.
    pub recovery: f64,
    /// The speed that gravity gives in a substep, m/s.
    pub fall: f64,
    /// An overlap that its load does not explain presses no harder than one of this share of the body's size that it does.
    pub firmest: f64,
}

/// The angle by which a contact's spring swings in a substep, rad. A tenth more makes a 1000:1 stack jitter.
pub fn swing() -> f64 {
    let iterations = f64::from(ITERATIONS);
    0.89 * (2.0 * iterations * (iterations + 1.0) / 3.0).sqrt() * chebyshev_scale()
}

impl Softness {
    pub fn new(settings: &Settings) -> Self {
        let substep = settings.time_step() / f64::from(settings.substeps());
        let share = (RECOVERY_STEPS * f64::from(settings.substeps()) + 1.0).recip();
        let firmest = 2.0 * OVERLAP_AIM * f64::from(settings.allowed_overlap()) / EFFORT_MARGIN;
        Self {
            substep,
            compliance: share / swing().powi(2),
            recovery: share / substep,
            fall: settings.gravity_strength() * substep,
            firmest,
        }
    }
}

/// A body of momentum p that runs into one of mass m and size L, which cannot give way, is stopped within the depth that is
/// allowed by the root of this times p / (m L) times the least substeps, s.
///
/// The blow is like a load of p times the rate of recovery, which the light body meets with an eighth of its mass. It may go
/// twice as deep as the limit, as it does not last.
pub fn blow_scale(settings: &Settings) -> f64 {
    let Softness { substep, compliance, .. } = Softness::new(settings);
    8.0 * substep * compliance / (4.0 * f64::from(settings.allowed_overlap()))
}

/// A bond of adhesion that holds with `pull_off` times L stays within `BOND_STRETCH` by the root of this times `pull_off`
/// times the sum of its bodies' inverse masses, times the least substeps, s². It meets a quarter of each mass.
pub fn bond_scale(settings: &Settings) -> f64 {
    let Softness { substep, compliance, recovery, .. } = Softness::new(settings);
    4.0 * substep * compliance / (recovery * BOND_STRETCH)
}

/// A body is at rest below this times the root of its size, m/s. With no gravity, it is as if there were a little.
pub fn rest_speed(settings: &Settings) -> f64 {
    REST_SPEED * settings.gravity_strength().max(0.01).sqrt()
}

/// The share of a step's path at which its substeps' impulses act, on average.
pub fn middle(settings: &Settings) -> f64 {
    0.5 * (1.0 - f64::from(settings.substeps()).recip()) / AHEAD
}
