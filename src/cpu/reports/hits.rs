//! Follows the blows at the contacts of bodies that ask for hits.

use glam::DVec3;

use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::Constraint;
use crate::model::softness::Softness;
use crate::model::tuning::{HIT_ONSET, HIT_TAIL};

/// At the start of a substep: whether a contact is closing, and how fast it will meet.
pub fn watch(constraint: &mut Constraint, bodies: &[Body], motions: &[Motion], softness: &Softness, is_first: bool) {
    let (manifold, before, h) = (&constraint.manifold, constraint.blow, softness.substep);
    let pair = manifold.bodies.map(|slot| &motions[slot]);
    let last = pair.map(|motion| motion.free - Twist::along(h * motion.gravity));
    // What gravity adds to the closing in a substep. It adds nothing to a body that rests on something.
    let is_moving = |side: usize| f64::from(last[side].linear.length() > HIT_ONSET * softness.fall);
    let pull = h * manifold.normal.dot(pair[1].gravity * is_moving(1) - pair[0].gravity * is_moving(0));
    let slowest = if before.is_going_on { HIT_TAIL * before.speed } else { HIT_ONSET * softness.fall };
    let hit = |point: usize| {
        let (gap, closing) = (constraint.separation(point, motions).max(0.0), -constraint.rows[point].rate(last));
        // At the start of the substep a falling body is half a substep faster, and it still has its gap to fall
        // through.
        let kind = ((closing + 0.5 * pull).powi(2) + 2.0 * gap * pull / h).max(0.0).sqrt();
        let arm = manifold.points[point].arm - gap * manifold.normal;
        (gap < h * (closing + pull) && closing > slowest).then_some((closing, kind, arm))
    };
    let hits: Vec<_> = constraint.points().filter_map(hit).collect();
    let [closing, speed] = hits.iter().fold([0.0f64; 2], |most, hit| [most[0].max(hit.0), most[1].max(hit.1)]);
    let origin = bodies[manifold.bodies[0]].position + pair[0].moved.linear;

    let blow = &mut constraint.blow;
    blow.is_going_on = !hits.is_empty();
    blow.is_early |= is_first && blow.is_going_on;
    if speed > blow.speed {
        let arm = hits.iter().map(|hit| hit.1 * hit.2).sum::<DVec3>() / hits.iter().map(|hit| hit.1).sum::<f64>();
        (blow.speed, blow.point, blow.parts[2]) = (speed, origin + arm, closing + pull - speed);
    } else if blow.is_going_on {
        blow.parts[2] += pull;
    }
}
