//! The table of timed scenes.

use crate::bench::Measurement;
use crate::program::failure::{Outcome, say};

pub const HEADING: &str =
    "scene          bodies   ms/step  dispatches   contacts  overlap mm    GPU MB  bytes/body  solver GB/s";

pub fn print(run: &Measurement) -> Outcome {
    let solver = run.solver_bytes_per_second.map_or("-".to_owned(), |speed| format!("{:.1}", speed / 1e9));
    say(format_args!(
        "{:<12} {:>8} {:>9.2} {:>11} {:>10} {:>11.1} {:>9.1} {:>11} {solver:>12}",
        run.scene,
        run.bodies,
        run.ms_per_step,
        run.dispatches,
        run.contacts,
        1e3 * run.max_penetration,
        run.gpu_bytes as f64 / 1e6,
        run.gpu_bytes / run.bodies.max(1) as u64,
    ))?;
    let stages: Vec<_> = run.stages.iter().map(|part| format!("{} {:.2}", part.name, part.ms)).collect();
    say(format_args!(
        "    ms: {}",
        if stages.is_empty() { "no timestamps on this adapter".to_owned() } else { stages.join(", ") }
    ))
}
