//! `jostle check`, `jostle scenes` and `jostle adapters`.

use clap::Args;

use super::common::AdapterChoice;
use super::failure::{Failure, Outcome, say};
use crate::Gpu;
use crate::scene::BuiltIn;

#[derive(Debug, Args)]
pub struct CheckArguments {
    /// The number of bodies in the test scene
    #[arg(long, value_name = "N", default_value_t = crate::check::BODIES, value_parser = clap::value_parser!(u32).range(100..=200_000))]
    bodies: u32,
    /// Makes another test scene
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    adapter: AdapterChoice,
}

pub fn check(arguments: &CheckArguments) -> Outcome {
    let gpu = arguments.adapter.open()?;
    say(format_args!("{}, against the CPU reference", gpu.info()))?;
    let findings = crate::check::compare(&gpu, arguments.bodies as usize, arguments.seed)?;
    say(format_args!(
        "{:<13} {:<10} {:<22} {:>9} {:>6} {:>11} {:>10}",
        "shapes", "stage", "quantity", "compared", "share", "difference", "tolerance"
    ))?;
    let number = |value: f64| if value.fract() == 0.0 { format!("{value}") } else { format!("{value:.1e}") };
    for finding in &findings {
        let (difference, tolerance) = (number(finding.difference), number(finding.tolerance));
        let verdict = if finding.passes() { "ok" } else { "FAILED" };
        say(format_args!(
            "{:<13} {:<10} {:<22} {:>9} {:>5}% {difference:>11} {tolerance:>10}  {verdict}",
            finding.shapes,
            finding.stage,
            finding.quantity,
            finding.compared,
            100.0 * finding.share
        ))?;
    }
    match findings.iter().filter(|finding| !finding.passes()).count() {
        0 => say("Every stage agrees."),
        failed => Err(Failure::other(format!("{failed} of {} comparisons failed on this adapter", findings.len()))),
    }
}

pub fn scenes() -> Outcome {
    say(format_args!("{:<14} {:>7}  description", "name", "bodies"))?;
    for scene in BuiltIn::all() {
        let bodies = scene.default_bodies().map_or("fixed".to_owned(), |bodies| bodies.to_string());
        say(format_args!("{:<14} {bodies:>7}  {}", scene.name(), scene.description()))?;
    }
    say("--bodies N scales those that are not fixed.")
}

pub fn adapters() -> Outcome {
    let adapters = Gpu::adapters();
    if adapters.is_empty() {
        // Opening one fails with the advice on what to install.
        Gpu::new()?;
    }
    adapters.iter().enumerate().try_for_each(|(index, adapter)| {
        say(format_args!("{index}: {adapter}{}", if adapter.is_software { " (software)" } else { "" }))
    })
}
