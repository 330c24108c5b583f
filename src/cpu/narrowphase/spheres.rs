//! A ball against a ball, a box or a plane.
//!
//! A contact is a plane that the ball may not cross during the step. The plane of the present nearest points would
//! deflect a fast ball that was going to miss, so the normal is taken where the two meet, or where they pass.

use glam::DVec3;

use super::approach::{Approach, Point, Touch};
use super::conservative_advancement::Turning;
use crate::cpu::shapes::pieces::piece;
use crate::cpu::shapes::time_of_impact::ball_time_of_impact;
use crate::model::tuning::{BLOW, SKIN};

/// The first body of `approach` is the ball. `seed` picks a direction for balls that share their centre.
pub fn touch(approach: &Approach<'_>, seed: u32) -> Option<Touch> {
    let (other, radius) =
        (piece(approach.second.shape(), approach.second.pose_from(approach.second.position), 0), approach.first.size());
    let time = ball_time_of_impact(&other, approach.between, approach.drift, radius);
    let (normal, distance) = other.nearest(approach.between + time * approach.drift);
    let normal =
        if other.is_ball() && approach.between.length() < 1e-6 * radius { scattered_direction(seed) } else { normal };
    let point = Point { arm: -radius * normal, separation: distance - radius };
    let gap_at_start = point.separation - time * normal.dot(approach.drift);
    (gap_at_start < approach.reach(normal)).then(|| Touch { normal, time, points: vec![point] })
}

/// A lasting contact of a box with a dome. It is taken in the middle of the step, as one that lagged would feed the box's
/// rocking.
pub fn rocking(approach: &Approach<'_>, turning: &Turning<'_>) -> Option<Touch> {
    let (body, radius, time) = (approach.first, approach.second.size(), approach.horizon.middle);
    let own = piece(body.shape(), body.pose_from(body.position), 0);
    let (normal, distance) = own.nearest(-approach.between);
    let lasts = distance - radius <= SKIN * approach.size && normal.dot(approach.drift) <= BLOW * approach.size;
    (approach.is_on_dome() && lasts).then(|| {
        let centre = -(approach.between + time * approach.drift);
        let (normal, distance) = turning.pieces_at(&[own, own], time)[0].nearest(centre);
        let point = Point { arm: centre - distance * normal, separation: distance - radius };
        Touch { normal: -normal, time, points: vec![point] }
    })
}

/// Directions that differ from seed to seed, so that a crowd at one point spreads in three dimensions.
pub fn scattered_direction(seed: u32) -> DVec3 {
    let mixed = seed.wrapping_mul(0x9e37_79b9);
    DVec3::from([22, 12, 2].map(|shift| f64::from(mixed >> shift & 1023) - 511.5)).normalize()
}
