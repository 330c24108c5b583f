//! Holds each stage on an adapter against the reference solver, on the same input.

mod contacts;
mod findings;
mod queries;
mod steps;
#[cfg(test)]
mod tests;
mod ties;
mod traffic;
mod trials;

pub use findings::Finding;

use crate::{Gpu, Result};

/// Compares the stages in three seeded trials: a jumble of `bodies` balls and boxes of all kinds, moving, overlapping
/// and joined; the same with all shapes; and a yard in which stacks and a pile fall asleep and are woken. A fourth
/// has thousands of balls on one tray, and a fifth has bodies leave through a sink and enter from a feed.
///
/// The reference starts each step from the GPU's own states and contacts, so that one stage's rounding does not reach
/// the next. Each quantity has a bound for its worst case, and most a tighter one for a [share](Finding::share) of the
/// cases. A case may pass the first only if it is a near tie, which the reference shows by jumping as far when its input
/// is shaken. A number that is not finite fails.
pub fn compare(gpu: &Gpu, bodies: usize, seed: u64) -> Result<Vec<Finding>> {
    let findings = [
        trials::in_a_jumble(gpu, bodies.max(1), seed, false)?,
        trials::in_a_jumble(gpu, bodies.max(300), seed, true)?,
        trials::in_a_yard(gpu, bodies, seed)?,
        trials::on_a_tray(gpu, bodies)?,
        traffic::compare(gpu, bodies.max(200) as u32)?,
    ];
    Ok(findings.concat())
}
