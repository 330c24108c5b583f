//! The time of impact of two convex pieces that move without turning.

use glam::DVec3;

use super::gjk::{Separation, separation};
use super::pieces::Piece;
use crate::model::tuning::SEARCH_STEPS;

/// The share of `path` after which two convex things meet, or, if they never do, at which the plane between their
/// nearest points clears the whole path. `nearest` gives the normal and the gap at a time.
pub fn time_of_impact(path: DVec3, size: f64, nearest: impl Fn(f64) -> (DVec3, f64)) -> f64 {
    let (mut time, mut low, mut high) = (0.0, 0.0, 1.0);
    for _ in 0..SEARCH_STEPS {
        let (normal, gap) = nearest(time);
        let rate = normal.dot(path);
        let clears = gap - time * rate >= 0.0 && gap + (1.0 - time) * rate >= 0.0;
        if clears || gap <= 1e-4 * size {
            break;
        }
        if rate < 0.0 {
            low = time;
        } else {
            high = time;
        }
        // Distance along a line is convex, so Newton's step never passes the first meeting.
        time = if rate < 0.0 && gap < -rate * (high - time) { time - gap / rate } else { 0.5 * (low + high) };
    }
    time
}

/// As `time_of_impact`, for a ball against a piece.
pub fn ball_time_of_impact(piece: &Piece<'_>, start: DVec3, path: DVec3, radius: f64) -> f64 {
    time_of_impact(path, radius, |time| {
        let (normal, distance) = piece.nearest(start + time * path);
        (normal, distance - radius)
    })
}

/// When, and how, the pieces meet or pass as the first drifts. The first is taken to stay where it is.
pub fn encounter(first: &Piece<'_>, second: &Piece<'_>, drift: DVec3, size: f64) -> (f64, Separation) {
    let at = |time: f64| separation(first, &second.shifted(-time * drift), size);
    let time = time_of_impact(drift, size, |time| {
        let found = at(time);
        (found.normal, found.gap)
    });
    (time, at(time))
}
