//! The keys that are times.

use crate::scene::error::KeyFault;

pub fn time(key: &'static str, time: f64, least: f64) -> Result<f64, KeyFault> {
    if time >= least { Ok(time) } else { Err((key, format!("must be a time of at least {least} s, not {time}"))) }
}

/// The start and the stop, s.
pub fn times(start: Option<f64>, stop: Option<f64>) -> Result<[f64; 2], KeyFault> {
    let start = time("start_at", start.unwrap_or(0.0), 0.0)?;
    Ok([start, time("stop_at", stop.unwrap_or(f64::INFINITY), start)?])
}
