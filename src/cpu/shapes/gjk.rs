//! The direction in which two convex pieces are furthest apart, or overlap least.
//!
//! The nearest points of pieces that are apart come from GJK, Gilbert, Johnson and Keerthi's search. Pieces that
//! overlap are first lifted apart along the best direction so far, and their nearest points then give a better one.

use glam::DVec3;

use super::pieces::{Piece, Solid, mix, nearest_weights, side};
use crate::model::Shape;
use crate::model::tuning::{LIFT, LIFTS, SIMPLEX_STEPS};

#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// Towards the first piece.
    pub normal: DVec3,
    pub gap: f64,
    /// On the first piece's surface.
    pub point: DVec3,
}

pub fn along(first: &Piece<'_>, second: &Piece<'_>, normal: DVec3) -> Separation {
    let point = first.support(-normal) - normal * first.skin();
    Separation { normal, gap: (point - second.support(normal)).dot(normal) - second.skin(), point }
}

/// The direction between the nearest points under the skins, with the first piece moved `lift` along a normal that
/// parts them, and the first's point.
fn nearest_points(first: &Piece<'_>, second: &Piece<'_>, normal: DVec3, lift: f64, size: f64) -> (DVec3, DVec3) {
    // Each corner is a difference of two points, and the first of them.
    let corner = |apart: DVec3| (first.support(-apart) + lift * normal - second.support(apart), first.support(-apart));
    let nearest = |corners: [(DVec3, DVec3); 3]| {
        let weights = nearest_weights(corners.map(|corner| corner.0));
        (mix(corners.map(|corner| corner.0), weights), mix(corners.map(|corner| corner.1), weights))
    };
    let mut corners = [corner(normal); 3];
    for _ in 0..4 * SIMPLEX_STEPS {
        let apart = nearest(corners).0;
        let next = corner(apart.normalize_or(normal));
        if apart.length() - next.0.dot(apart.normalize_or(normal)) <= 1e-9 * size {
            break;
        }
        // The new corner takes the place of one of the three.
        let tried = [0, 1, 2].map(|kept| [next, corners[kept], corners[(kept + 1) % 3]]);
        corners = crate::cpu::shapes::pieces::best(tried, |corners| -nearest(*corners).0.length()).unwrap_or(corners);
    }
    let (apart, own) = nearest(corners);
    let normal = apart.normalize_or(normal);
    (normal, own - normal * first.skin())
}

fn first_guesses(first: &Piece<'_>, second: &Piece<'_>) -> impl Iterator<Item = DVec3> {
    let between = first.pose.position - second.pose.position;
    let seconds = match second.solid {
        Solid::Triangle(triangle) => [triangle.area().normalize(), triangle.outward(0), triangle.outward(2)],
        Solid::Convex(_) => DVec3::AXES,
    };
    let axes = [seconds.map(|axis| second.pose.rotation * axis), DVec3::AXES.map(|axis| first.pose.rotation * axis)];
    axes.into_iter().flatten().map(move |axis| axis * side(axis.dot(between))).chain(between.try_normalize())
}

/// The first piece is no plane and no triangle.
pub fn separation(first: &Piece<'_>, second: &Piece<'_>, size: f64) -> Separation {
    let is_hull = |piece: &Piece<'_>| matches!(piece.shape(), Some(Shape::Hull(_)));
    if first.is_ball() && !is_hull(second) {
        let (normal, distance) = second.nearest(first.pose.position);
        return Separation { normal, gap: distance - first.skin(), point: first.pose.position - normal * first.skin() };
    }
    if second.is_ball() && !is_hull(first) {
        let (outward, distance) = first.nearest(second.pose.position);
        return Separation {
            normal: -outward,
            gap: distance - second.skin(),
            point: second.pose.position - outward * distance,
        };
    }
    if second.shape() == Some(&Shape::Plane) {
        return along(first, second, second.pose.rotation * DVec3::Y);
    }

    let mut best = Separation { normal: DVec3::Y, gap: f64::NEG_INFINITY, point: DVec3::ZERO };
    for tried in first_guesses(first, second).map(|normal| along(first, second, normal)) {
        best = if tried.gap > best.gap + 1e-4 * size { tried } else { best };
    }
    let mut point = best.point;
    for _ in 0..LIFTS {
        let (lift, before) = ((LIFT * size - (best.gap + first.skin() + second.skin())).max(0.0), best.normal);
        let normal;
        (normal, point) = nearest_points(first, second, before, lift, size);
        best = Some(along(first, second, normal)).filter(|tried| tried.gap >= best.gap - 1e-5 * size).unwrap_or(best);
        if lift == 0.0 || normal.distance(before) < 1e-3 {
            break;
        }
    }

    // A face's normal, or that between two round sides, which the search only comes close to, wins a near tie.
    let mut handicap = 2e-4 * size;
    for guess in (0..3).filter(|_| !first.is_ball() && !second.is_ball()) {
        let [own, other] = [first, second].map(|piece| piece.pose.rotation * DVec3::Y);
        let normal = match guess {
            0 => second.face_towards(best.normal).0,
            1 => -first.face_towards(-best.normal).0,
            _ => {
                let beside = (first.pose.position - second.pose.position).reject_from_normalized(own);
                let normal =
                    Some(own.cross(other)).filter(|crossing| crossing.length_squared() >= 1e-6).unwrap_or(beside);
                normal.normalize_or(best.normal) * side(normal.dot(best.normal))
            }
        };
        let tried = along(first, second, normal);
        if tried.gap >= best.gap - handicap {
            (best, handicap) = (tried, 0.0);
        }
    }
    Separation { point, ..best }
}
