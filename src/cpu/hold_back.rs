//! Keeps a fast body from passing through what it had no contact with.
//!
//! Contacts are found along the path that a body was on when the step began. One that is struck or bounces takes
//! another, so its path is checked afterwards, and it stops where it would have gone in. It keeps its velocity, and the
//! next step has the contact.

use glam::{DQuat, DVec3};

use super::ball_contacts::{meeting_time, nearest};
use super::body::{Body, Motion};
use super::bounds::Bounds;
use super::pairs::may_collide;
use crate::model::tuning::{CORE, FAST, PATH_DETAIL};

/// For each slot, the share of its translation that the body may keep.
pub fn shares(bodies: &[Body], bounds: &[Option<Bounds>], motions: &[Motion]) -> Vec<f64> {
    let share = |slot: usize| {
        let (body, path) = (&bodies[slot], motions[slot].moved.linear);
        if !body.is_dynamic() || bounds[slot].is_none() || path.length() <= FAST * body.size() {
            return 1.0;
        }
        let least_extent = body.size().max(path.length() / PATH_DETAIL);
        let swept = Bounds::Finite {
            centre: body.position + 0.5 * path,
            radius: 0.5 * path.length() + body.size(),
            half: 0.5 * path.abs() + body.size(),
        };
        let is_in_reach = |bounds: Bounds| {
            let is_small = matches!(bounds, Bounds::Finite { half, .. } if 2.0 * half.max_element() < least_extent);
            !is_small && swept.overlaps(&bounds)
        };
        (0..bodies.len())
            .filter(|&other| {
                other != slot && bounds[other].is_some_and(is_in_reach) && may_collide(body, &bodies[other])
            })
            .map(|other| share_against(body, path, &bodies[other], &motions[other]))
            .fold(1.0, f64::min)
    };
    (0..bodies.len()).map(share).collect()
}

fn share_against(body: &Body, path: DVec3, other: &Body, other_motion: &Motion) -> f64 {
    let between = body.position - other.position;
    let is_round = matches!(other.shape(), crate::Shape::Sphere { .. });
    let turn = if is_round { DQuat::IDENTITY } else { DQuat::from_scaled_axis(other_motion.moved.angular) };
    let start = other.rotation.inverse() * between;
    let chord = (turn * other.rotation).inverse() * (between + path - other_motion.moved.linear) - start;
    let distance = nearest(other, start).1;
    if distance <= 0.0 {
        return 1.0;
    }
    let core = CORE * body.size().min(distance);
    let (normal, closest) = nearest(other, start + chord * meeting_time(other, start, chord, core));
    // Stopping helps only the body that is doing the running into.
    if closest > 1.01 * core || (other.rotation * normal).dot(path) >= 0.0 {
        return 1.0;
    }
    meeting_time(other, start, chord, body.size().min(0.99 * distance))
}
