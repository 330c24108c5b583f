//! Holds each stage on an adapter against the reference solver, on the same input.

mod blows;
mod contacts;
mod effort;
mod emitters;
mod findings;
mod machines;
mod outdoors;
mod plant;
mod queries;
mod robots;
mod steps;
mod structures;
#[cfg(test)]
mod tests;
mod ties;
mod trials;

pub use findings::Finding;

use crate::platform::waiting::{in_place, refuse_in_browser};
use crate::{Gpu, Result};

/// The usual size of the trials.
#[cfg(feature = "scene")]
pub(crate) const BODIES: u32 = 3000;

/// Compares the stages in three seeded trials: a random mix of `bodies` balls and boxes of all kinds, moving,
/// overlapping and joined; the same with all shapes; and a yard in which stacks and a pile fall asleep and are woken. A
/// fourth has thousands of balls on one tray, a fifth has articulations, a sixth has sticky grains in space that
/// repeats, a seventh has islands that need more effort, an eighth has blows that land together, a ninth has
/// loops and welds, a tenth has wind and water on a heightfield, an eleventh has robots' joints, and in the last bodies leave through a sink and enter from
/// an emitter.
///
/// The reference starts each step from the GPU's own states, and unless the step is split its contacts, so that one
/// stage's rounding does not reach the next. Each quantity has a bound for its worst case, and most a tighter one for a [share](Finding::share) of the
/// cases. A case may pass the first only if it is a near tie, which the reference shows by jumping as far when its
/// input is shaken. A number that is not finite fails.
pub fn compare(gpu: &Gpu, bodies: usize, seed: u64) -> Result<Vec<Finding>> {
    refuse_in_browser()?;
    in_place(compare_async(gpu, bodies, seed, |_, _| ()))
}

/// As [`compare`], [for a browser](crate). Before each trial, it gives `progress` the number done and the number in all.
pub async fn compare_async(
    gpu: &Gpu,
    bodies: usize,
    seed: u64,
    mut progress: impl FnMut(usize, usize),
) -> Result<Vec<Finding>> {
    const TRIALS: usize = 12;
    let mut findings = Vec::new();
    for trial in 0..TRIALS {
        progress(trial, TRIALS);
        findings.extend(match trial {
            0 => trials::among_random_bodies(gpu, bodies.max(1), seed, false).await,
            1 => trials::among_random_bodies(gpu, bodies.max(300), seed, true).await,
            2 => trials::in_a_yard(gpu, bodies, seed).await,
            3 => trials::on_a_tray(gpu, bodies).await,
            4 => machines::in_a_workshop(gpu, seed).await,
            5 => plant::in_a_plant(gpu, seed).await,
            6 => effort::under_strain(gpu).await,
            7 => blows::in_a_games_room(gpu).await,
            8 => structures::on_a_site(gpu).await,
            9 => outdoors::in_the_weather(gpu, seed).await,
            10 => robots::in_a_laboratory(gpu, seed).await,
            _ => emitters::compare(gpu, bodies.max(200) as u32).await,
        }?);
    }
    Ok(findings)
}
