//! Keeps a fast body from passing through what it had no contact with.
//!
//! Speculative contacts are found along the path that a body was on when the step began. One that is struck or bounces
//! takes another, so its path is checked afterwards, and it stops where it would have gone in. It keeps its velocity,
//! and the next step has the contact.

use std::borrow::Cow;

use glam::{DQuat, DVec3};

use crate::cpu::body::Body;
use crate::cpu::broadphase::aabbs::Aabb;
use crate::cpu::broadphase::pairs::may_collide;
use crate::cpu::shapes::pieces::Piece;
use crate::cpu::shapes::time_of_impact::ball_time_of_impact;
use crate::cpu::solver::bodies::Motion;
use crate::model::Shape;
use crate::model::tuning::{CORE, FAST, PATH_DETAIL, SIDEWAYS_REACH, STRUCK_DETAIL};

/// For each of `slots`, the share of its translation that the body may keep.
pub fn shares(
    slots: &[usize],
    bodies: &[Body],
    aabbs: &[Option<Aabb>],
    motions: &[Motion],
    are_joined: impl Fn(usize, usize) -> bool,
    time_step: f64,
) -> Vec<f64> {
    // A joined body has been turned in every substep, and is taken as it lies at the end.
    let turned = |slot: usize| match motions[slot].rotation {
        Some(rotation) => Cow::Owned(Body { rotation, ..bodies[slot].clone() }),
        None => Cow::Borrowed(&bodies[slot]),
    };
    let share = |slot: usize| {
        let (body, path) = (&*turned(slot), motions[slot].moved.linear);
        if !body.is_dynamic() || body.is_welded || aabbs[slot].is_none() || path.length() <= FAST * body.size() {
            return 1.0;
        }
        let is_struck = path.distance(body.velocity.linear * time_step) > SIDEWAYS_REACH * body.size();
        let finest = if is_struck { (body.size() * path.length()).sqrt() / STRUCK_DETAIL } else { body.size() };
        let least_extent = finest.min(body.size()).max(path.length() / PATH_DETAIL);
        let start = match body.shape() {
            Shape::Compound(compound) => body.position + body.rotation * compound.0.core,
            _ => body.position,
        };
        let swept = |shift: DVec3| Aabb::Finite {
            centre: start + shift + 0.5 * path,
            radius: 0.5 * path.length() + body.size(),
            half: 0.5 * path.abs() + body.size(),
        };
        // The path is moved to the other body's nearest image.
        let shift_for = |other: &Body| {
            let way = start + 0.5 * path - other.position;
            other.shortest(way) - way
        };
        let is_in_reach = |aabbs: Aabb, other: &Body| {
            let is_small = matches!(aabbs, Aabb::Finite { half, .. } if 2.0 * half.max_element() < least_extent);
            !is_small && swept(shift_for(other)).overlaps(&aabbs)
        };
        (0..bodies.len())
            .filter(|&other| {
                other != slot
                    && aabbs[other].is_some_and(|aabbs| is_in_reach(aabbs, &bodies[other]))
                    && may_collide(body, &bodies[other])
                    && !are_joined(slot, other)
            })
            .map(|other| {
                share_against(start + shift_for(&bodies[other]), body.size(), path, &turned(other), &motions[other])
            })
            .fold(1.0, f64::min)
    };
    slots.iter().copied().map(share).collect()
}

fn share_against(start: DVec3, size: f64, path: DVec3, other: &Body, other_motion: &Motion) -> f64 {
    let between = start - other.position;
    let needs_no_turn = matches!(other.shape(), Shape::Sphere { .. }) || other_motion.rotation.is_some();
    let turn = if needs_no_turn { DQuat::IDENTITY } else { DQuat::from_scaled_axis(other_motion.moved.angular) };
    // The path as the other body sees it, were that to stand still.
    let chord = turn.inverse() * (between + path - other_motion.moved.linear) - between;
    let share = |piece: Piece<'_>| {
        let distance = piece.nearest(DVec3::ZERO).1;
        let core = CORE * size.min(distance);
        let (normal, closest) = piece.nearest(chord * ball_time_of_impact(&piece, DVec3::ZERO, chord, core));
        // Stopping helps only the body that is doing the running into.
        if distance <= 0.0 || closest > 1.01 * core || normal.dot(path) >= 0.0 {
            return 1.0;
        }
        ball_time_of_impact(&piece, DVec3::ZERO, chord, size.min(0.99 * distance))
    };
    other.pieces_along(start, chord, size).into_iter().map(share).fold(1.0, f64::min)
}
