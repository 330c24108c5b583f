//! Any convex piece against any other: the normal where they meet, and the overlap of the outlines that they turn to
//! each other.

use glam::{DMat3, DVec2, DVec3};

use super::approach::{Approach, Point, Touch};
use super::clip::reduce;
use super::conservative_advancement::Turning;
use super::flat_edges::flat_face;
use super::outline::overlap;
use crate::cpu::shapes::gjk::separation;
use crate::cpu::shapes::pieces::{Piece, Solid};
use crate::cpu::shapes::time_of_impact::encounter;
use crate::model::Shape;
use crate::model::tuning::{MISSED, ON_FACE, SKIN, TOUCHING};

/// The touch, and whether its normal was turned to a triangle's.
pub fn touch(approach: &Approach<'_>, turning: &Turning<'_>, pieces: &[Piece<'_>; 2]) -> Option<(Touch, bool)> {
    let time =
        turning.meeting(pieces).unwrap_or_else(|| encounter(&pieces[0], &pieces[1], approach.drift, approach.size).0);
    let [first, second] = turning.pieces_at(pieces, time);
    let (first, second) = (&first, &second.shifted(-time * approach.drift));
    let found = separation(first, second, approach.size);
    let reach = |normal: DVec3| (approach.reach(normal) + time * normal.dot(approach.drift)).max(SKIN * approach.size);
    if found.gap >= reach(found.normal) {
        return None;
    }
    let mut face = flat_face(first, second, found.normal);
    // Terrain pushes nothing down. What touches it from beneath is pushed up, as from a valley's far plane.
    let up = second.pose.rotation * DVec3::Y;
    if matches!(approach.second.shape(), Shape::Heightfield(_)) && face.map_or(found.normal, |own| own.0).dot(up) < 0.0
    {
        let top = second.face_towards(up).0;
        let is_beside = first.is_ball() && top.dot(found.normal) > ON_FACE - 1.0;
        if is_beside || found.gap - time * found.normal.dot(approach.drift) >= SKIN * approach.size {
            return None;
        }
        face = Some((top, true));
    }
    let (normal, nearest) = match face {
        // A ball that is coming to a valley meets the plane beyond it, which lies under the surface until then.
        Some((face, true)) if first.is_ball() => {
            let arm = first.pose.position - first.half_extents().x * face;
            let points = vec![Point { arm, separation: face.dot(arm - second.support(face)) }];
            return Some((Touch { normal: face, time, points }, true));
        }
        // Otherwise a ball touches the triangle beyond the edge instead.
        Some((face, _)) => (face, None),
        None => (found.normal, Some(Point { arm: found.point, separation: found.gap })),
    };

    let (u, v) = normal.with_z(normal.z + 0.0).any_orthonormal_pair();
    let basis = DMat3::from_cols(u, v, normal);
    let is_ball = first.is_ball() || second.is_ball();
    let mut points = if is_ball { Vec::new() } else { overlap(first, second, basis) };
    points.retain(|point| point.separation < reach(normal) + approach.whip(normal));
    // On a round side, a point a hair off the lowest line would rise and fall as the body spins.
    let on_side = |point: Point| match first.face_towards(-normal).1[..] {
        [start, end] if !is_ball => {
            let share = (point.arm - start).dot(end - start) / start.distance_squared(end).max(1e-300);
            Point { arm: start.lerp(end, share.clamp(0.0, 1.0)), ..point }
        }
        _ => point,
    };
    // A triangle's normal wins near ties, also for a point that is not over it.
    let is_astray = matches!(second.solid, Solid::Triangle(_))
        && second.face_towards(normal).0.dot(normal) > 1.0 - ON_FACE
        && second.nearest(found.point - found.gap * normal).1 > TOUCHING * approach.size;
    let nearest = nearest.filter(|_| is_ball || !is_astray).map(on_side);
    // The outlines can miss the nearest point: at crossed round sides, or at a corner that they leave out.
    let deepest = points.iter().map(|point| point.separation).fold(f64::INFINITY, f64::min);
    points.extend(nearest.filter(|point| point.separation < deepest - MISSED * approach.size));
    // Where points move by more than the skin in a step, any may come down next, so they must lie all round the face.
    let band = (reach(normal) + approach.whip(normal) - 2.0 * SKIN * approach.size).max(0.0);
    let points = reduce(&points, |point| DVec2::new(u.dot(point.arm), v.dot(point.arm)), None, approach.size, band);
    (!points.is_empty()).then_some((Touch { normal, time, points }, nearest.is_none()))
}
