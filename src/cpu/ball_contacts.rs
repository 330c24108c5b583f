//! A ball against any shape.
//!
//! A contact is a plane that the ball may not cross during the step. The plane of the present nearest points would
//! deflect a fast ball that was going to miss, so the normal is taken where the two meet, or where they pass.

use glam::DVec3;

use super::body::Body;
use super::contacts::{Approach, Point, Touch};
use crate::model::Shape;
use crate::model::tuning::SEARCH_STEPS;

/// The outward normal of a body's surface nearest to a point, and the signed distance from it, in the body's axes.
pub fn nearest(body: &Body, point: DVec3) -> (DVec3, f64) {
    match body.shape() {
        Shape::Plane => (DVec3::Y, point.y),
        Shape::Sphere { .. } => (point.normalize_or(DVec3::Y), point.length() - body.size()),
        Shape::Box { .. } => {
            let beyond = point.abs() - body.half_extents();
            let side = point.map(|coordinate| if coordinate < 0.0 { -1.0 } else { 1.0 });
            if beyond.max_element() > 0.0 {
                let outside = beyond.max(DVec3::ZERO);
                (outside.normalize() * side, outside.length())
            } else {
                (DVec3::AXES[beyond.max_position()] * side, beyond.max_element())
            }
        }
    }
}

/// The share of `path` after which a ball meets `body`, or, if it never does, at which the nearest surface's plane
/// clears the whole path. All is in the body's axes.
pub fn meeting_time(body: &Body, start: DVec3, path: DVec3, radius: f64) -> f64 {
    let (mut time, mut low, mut high) = (0.0, 0.0, 1.0);
    for _ in 0..SEARCH_STEPS {
        let (normal, distance) = nearest(body, start + time * path);
        let (gap, rate) = (distance - radius, normal.dot(path));
        let clears = gap - time * rate >= 0.0 && gap + (1.0 - time) * rate >= 0.0;
        if clears || gap <= 1e-4 * radius {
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

/// The first body of `approach` is the ball. `seed` picks a direction for balls that share their centre.
pub fn touch(approach: &Approach<'_>, seed: u32) -> Option<Touch> {
    let (other, radius) = (approach.second, approach.first.size());
    let [start, path] = [approach.between, approach.drift].map(|vector| other.rotation.inverse() * vector);
    let time = meeting_time(other, start, path, radius);
    let (normal, distance) = nearest(other, start + time * path);
    let coincident = matches!(other.shape(), Shape::Sphere { .. }) && start.length() < 1e-6 * radius;
    let normal = if coincident { scattered_direction(seed) } else { other.rotation * normal };
    let point = Point { arm: -radius * normal, separation: distance - radius };
    let gap_at_start = point.separation - time * normal.dot(approach.drift);
    (gap_at_start < approach.reach(normal)).then(|| Touch { normal, time, points: vec![point] })
}

/// Directions that differ from seed to seed, so that a crowd at one point spreads in three dimensions.
fn scattered_direction(seed: u32) -> DVec3 {
    let mixed = seed.wrapping_mul(0x9e37_79b9);
    DVec3::from([22, 12, 2].map(|shift| f64::from(mixed >> shift & 1023) - 511.5)).normalize()
}
