//! A box against a box or a plane: the separating axis test (SAT) over the step's motion, then clipping.

use glam::DVec3;

use super::approach::{Approach, Point, Touch};
use super::clip::{axes, clip};
use crate::cpu::body::Body;
use crate::cpu::shapes::pieces::side;
use crate::model::Shape;
use crate::model::tuning::SLOP;

#[derive(Clone, Copy)]
struct Axis {
    /// Towards the first body.
    normal: DVec3,
    /// 2 if the bodies stay apart along it for the whole step, 1 if they close along it, 0 if they overlap already.
    rank: u8,
    /// Orders axes of one rank: the least gap, or for one that closes the time at which it does.
    merit: f64,
    /// The share of the step after which its gap is closed; zero unless its rank is 1.
    time: f64,
}

pub fn touch(approach: &Approach<'_>) -> Option<Touch> {
    let axis = if *approach.second.shape() == Shape::Plane { plane_axis(approach) } else { best_axis(approach)? };
    let (normal, time) = (axis.normal, axis.time);
    let between = approach.between + time * approach.drift;
    let reach = approach.reach(normal) + time * normal.dot(approach.drift);
    let widest = reach + approach.whip(normal);
    let alignment = |body: &Body| (body.rotation.inverse() * normal).abs().max_element();
    let points: Vec<_> = if alignment(approach.first) > alignment(approach.second) + 1e-4 {
        let on_second = clip(approach.first, -normal, approach.second, -between, widest, approach.size);
        let across = |point: Point| Point { arm: point.arm - between + normal * point.separation, ..point };
        on_second.into_iter().map(across).collect()
    } else {
        clip(approach.second, normal, approach.first, between, widest, approach.size)
    };
    points.iter().any(|point| point.separation < reach).then_some(Touch { normal, time, points })
}

fn plane_axis(approach: &Approach<'_>) -> Axis {
    let normal = approach.second.rotation * DVec3::Y;
    let gap = normal.dot(approach.between) - approach.first.support(normal);
    rate_axis(normal, gap, normal.dot(approach.drift), SLOP * approach.size, 0.0)
}

/// `handicap` is taken off the gap for ranking, so that near ties go to the axis that gives the steadier manifold.
fn rate_axis(normal: DVec3, gap: f64, change: f64, slop: f64, handicap: f64) -> Axis {
    let start = gap - handicap;
    let (rank, merit, time) = if start < -slop {
        (0, start, 0.0)
    } else if start + change >= -slop {
        (2, start + change.min(0.0), 0.0)
    } else {
        (1, (start + slop) / -change, (gap / -change).clamp(0.0, 1.0))
    };
    Axis { normal, rank, merit, time }
}

/// The axis that stays apart the widest; failing that the one that closes last; failing that the shallowest overlap.
/// `None` if the boxes pass each other: one axis opens again before the last has closed.
fn best_axis(approach: &Approach<'_>) -> Option<Axis> {
    let (first, second) = (axes(approach.first), axes(approach.second));
    let slop = SLOP * approach.size;
    let faces = second.map(|axis| (axis, 0.0)).into_iter().chain(first.map(|axis| (axis, 0.2 * slop)));
    let edges = (0..9).map(|index| (first[index / 3].cross(second[index % 3]), slop));

    let (mut best, mut parting_time) = (None::<Axis>, f64::INFINITY);
    for (direction, handicap) in faces.chain(edges).filter(|axis| axis.0.length_squared() > 1e-5) {
        let normal = direction.normalize() * side(direction.dot(approach.between));
        let width = approach.first.support(normal) + approach.second.support(normal);
        let (distance, change) = (normal.dot(approach.between), normal.dot(approach.drift));
        if change != 0.0 {
            parting_time = parting_time.min((width + slop - distance * side(change)) / change.abs());
        }
        let axis = rate_axis(normal, distance - width, change, slop, handicap);
        if best.is_none_or(|best| (axis.rank, axis.merit) > (best.rank, best.merit)) {
            best = Some(axis);
        }
    }
    best.filter(|best| best.rank != 1 || best.time <= parting_time)
}
