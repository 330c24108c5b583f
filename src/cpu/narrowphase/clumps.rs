//! A ball against a ball or a still surface, where one of them is a clump's.

use super::approach::{Approach, Point, Touch};
use super::spheres::scattered_direction;
use crate::cpu::body::Body;
use crate::cpu::shapes::pieces::Piece;
use crate::cpu::shapes::time_of_impact::ball_time_of_impact;
use crate::model::Shape;
use crate::model::tuning::AHEAD;

/// Whether all the contacts of a pair of bodies, in a contact's order, are of this kind.
pub fn are_round(first: &Body, second: &Body) -> bool {
    let has_balls = |body: &Body| body.shape().is_clump() || matches!(body.shape(), Shape::Sphere { .. });
    let is_surface = second.is_still() && matches!(second.shape(), Shape::Box { .. } | Shape::Plane);
    has_balls(first) && (has_balls(second) || is_surface) && (first.shape().is_clump() || second.shape().is_clump())
}

/// The ball goes straight on, at the speed that its body's motion and spin give it. The approach that comes back has
/// that path.
pub fn touch<'a>(approach: &Approach<'a>, [ball, other]: &[Piece<'_>; 2], seed: u32) -> Option<(Approach<'a>, Touch)> {
    let (centre, radius) = (ball.pose.position, ball.half_extents().x);
    if other.nearest(centre).1 - radius > approach.margin + approach.along.length() {
        return None;
    }
    let swing = approach.first.velocity.angular.cross(centre)
        - approach.second.velocity.angular.cross(other.pose.position + approach.between);
    let drift = approach.drift + swing * approach.horizon.time * AHEAD;
    let time = ball_time_of_impact(other, centre, drift, radius);
    let (normal, distance) = other.nearest(centre + time * drift);
    let coincide = other.is_ball() && centre.distance(other.pose.position) < 1e-6 * radius;
    let normal = if coincide { scattered_direction(seed) } else { normal };
    let point = Point { arm: centre - radius * normal, separation: distance - radius };
    (point.separation - time * normal.dot(drift) < approach.reach(normal))
        .then(|| (Approach { drift, ..*approach }, Touch { normal, time, points: vec![point] }))
}
