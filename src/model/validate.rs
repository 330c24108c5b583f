//! Range checks. The ranges are far wider than real use, and keep every product in the solver inside `f32`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Error, Result};

/// Radii and half extents, m.
pub const SIZE: RangeInclusive<f64> = 1e-6..=1e6;
/// A coordinate within a shape, m.
pub const OFFSET: RangeInclusive<f64> = -1e6..=1e6;
/// A force, a torque or an impulse.
pub const LOAD: RangeInclusive<f64> = -1e30..=1e30;
/// kg.
pub const MASS: RangeInclusive<f64> = 1e-15..=1e21;
/// Each coordinate, m.
pub const POSITION: RangeInclusive<f64> = -super::tuning::WORLD_LIMIT..=super::tuning::WORLD_LIMIT;
/// Each component of a velocity or an acceleration, and plain factors.
pub const RATE: RangeInclusive<f64> = -1e9..=1e9;
/// Damping, friction and thresholds.
pub const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=1e9;

pub fn invalid(name: &'static str, problem: impl Into<String>) -> Error {
    Error::InvalidValue { name, problem: problem.into() }
}

#[inline]
pub fn number<T: Into<f64> + Display + Copy>(name: &'static str, value: T, range: RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value.into()) { Ok(()) } else { outside(name, value, range) }
}

#[cold]
fn outside<T: Into<f64> + Display + Copy>(name: &'static str, value: T, range: RangeInclusive<f64>) -> Result<()> {
    // Compared as `f32` too, so that a bound typed as an `f32` literal is inside its own range.
    let (low, high, wide) = (*range.start(), *range.end(), value.into());
    if wide == f64::from(low as f32) || wide == f64::from(high as f32) {
        return Ok(());
    }
    let brief = |bound: f64| {
        if bound == 0.0 || (1e-3..1e4).contains(&bound.abs()) { format!("{bound}") } else { format!("{bound:e}") }
    };
    Err(invalid(name, format!("must be a number from {} to {}, not {value}", brief(low), brief(high))))
}

#[inline]
pub fn vector<T: Into<f64> + Display + Copy>(
    name: &'static str,
    value: [T; 3],
    range: RangeInclusive<f64>,
) -> Result<()> {
    value.into_iter().try_for_each(|component| number(name, component, range.clone()))
}

pub fn rotation(value: [f32; 4]) -> Result<()> {
    let length = glam::Vec4::from(value).as_dvec4().length();
    if length.is_finite() && length > 1e-6 {
        return Ok(());
    }
    Err(invalid("rotation", format!("must be a finite quaternion [x, y, z, w] that is not zero, not {value:?}")))
}

pub fn direction(name: &'static str, value: [f32; 3]) -> Result<glam::DVec3> {
    let unit = glam::Vec3::from(value).as_dvec3().try_normalize();
    unit.ok_or_else(|| invalid(name, format!("must be a finite vector that is not zero, not {value:?}")))
}

/// Collects items, and stops at once if there are too many.
pub fn at_most<T>(name: &'static str, items: impl Iterator<Item = T>, most: usize) -> Result<Vec<T>> {
    let items: Vec<_> = items.take(most + 1).collect();
    if items.len() > most { Err(invalid(name, format!("must number at most {most}"))) } else { Ok(items) }
}

pub fn name(key: &'static str, name: &str) -> Result<()> {
    let fits = (1..=256).contains(&name.len());
    if fits { Ok(()) } else { Err(invalid(key, format!("must be a name of 1 to 256 bytes, not {}", name.len()))) }
}
