//! When two pieces meet, if their bodies turn.

use glam::{DQuat, DVec3};

use super::approach::Approach;
use super::flat_edges::flat_face;
use crate::cpu::body::Body;
use crate::cpu::integrate::rotation::tumble;
use crate::cpu::shapes::gjk::separation;
use crate::cpu::shapes::pieces::Piece;
use crate::model::tuning::{AHEAD, BLOW, LEAST_TURN, SEARCH_STEPS, SKIN, WHIRL};
use crate::model::{Pose, Shape};

/// The part of a body's rotation vector that moves its outline, or zero if that is too little to matter.
pub fn swing(body: &Body, turn: DVec3) -> DVec3 {
    let swing = whole_swing(body, turn);
    // The least lag would feed the swing of a ring in tension.
    let may_be_taut = matches!(body.shape(), Shape::Compound(_)) && body.need.collision_steps > 1;
    if swing.length() < LEAST_TURN && !may_be_taut { DVec3::ZERO } else { swing }
}

fn whole_swing(body: &Body, turn: DVec3) -> DVec3 {
    match body.shape() {
        Shape::Sphere { .. } => DVec3::ZERO,
        Shape::Cylinder { .. } | Shape::Capsule { .. } => turn.reject_from_normalized(body.rotation * DVec3::Y),
        _ => turn,
    }
}

/// Whether a box turns too fast for the routines that take it as it lies.
pub fn whirls(body: &Body, time: f64) -> bool {
    matches!(body.shape(), Shape::Box { .. })
        && swing(body, body.velocity.angular * time).length() * (body.measures.outer - body.size())
            > WHIRL * body.size()
}

/// How the bodies of an approach turn along their paths.
pub struct Turning<'a> {
    approach: &'a Approach<'a>,
    swings: [DVec3; 2],
    /// Their whole rotation vectors, or zero for one with no swing.
    turns: [DVec3; 2],
}

impl<'a> Turning<'a> {
    pub fn new(approach: &'a Approach<'a>) -> Self {
        let (bodies, time) = ([approach.first, approach.second], approach.horizon.time);
        let swing = if approach.is_on_dome() { whole_swing } else { swing };
        let swings = bodies.map(|body| AHEAD * swing(body, body.velocity.angular * time));
        let turn = |side: usize| bodies[side].velocity.angular * if swings[side] == DVec3::ZERO { 0.0 } else { time };
        Self { approach, swings, turns: [0, 1].map(|side| AHEAD * turn(side)) }
    }

    /// The pieces after their bodies have turned in place for this share of the path.
    pub fn pieces_at<'b>(&self, pieces: &[Piece<'b>; 2], time: f64) -> [Piece<'b>; 2] {
        let Approach { first, second, between, .. } = *self.approach;
        [(0, first, DVec3::ZERO), (1, second, -between)].map(|(side, body, centre)| {
            let (piece, turn) = (pieces[side], time * self.turns[side]);
            let turn = match body.has_mass() {
                _ if turn == DVec3::ZERO => return piece,
                true => tumble(body, body.rotation, turn, turn, 1).0 * body.rotation.inverse(),
                false => DQuat::from_scaled_axis(turn),
            };
            let position = centre + turn * (piece.pose.position - centre);
            Piece { pose: Pose { position, rotation: turn * piece.pose.rotation }, ..piece }
        })
    }

    /// How far turning moves the first body against the second over the whole path, at the pace that it has at `time`.
    /// `arm` leads from the first's centre to the place.
    pub fn motion_at(&self, arm: DVec3, time: f64) -> DVec3 {
        self.turns[0].cross(arm) - self.turns[1].cross(arm + self.approach.between + time * self.approach.drift)
    }

    /// The share of the path at which the pieces' contact is to be taken, or `None` if neither body turns.
    pub fn meeting(&self, pieces: &[Piece<'_>; 2]) -> Option<f64> {
        let Approach { first: body, between, drift, size, horizon, .. } = *self.approach;
        if self.turns == [DVec3::ZERO; 2] {
            return None;
        }
        let (mut time, mut nearest) = (0.0, ((true, f64::INFINITY), 0.0));
        for _ in 0..SEARCH_STEPS {
            let [first, second] = self.pieces_at(pieces, time);
            let second = second.shifted(-time * drift);
            let found = separation(&first, &second, size);
            let motion = drift + self.motion_at(found.point, time);
            if found.gap <= SKIN * size {
                // A blow acts at once. A lasting contact acts all through the step, and would feed a swing if it
                // lagged.
                let is_blow = flat_face(&first, &second, found.normal).map_or(found.normal, |face| face.0).dot(motion)
                    < -BLOW * size;
                return Some(if is_blow { time } else { time.max(horizon.middle) });
            }
            // If they miss, the plane is the nearest of those that would deflect nothing.
            let rate = found.normal.dot(motion);
            let rank = (found.gap < (time * rate).max((time - 1.0) * rate), found.gap);
            nearest = if rank < nearest.0 { (rank, time) } else { nearest };
            if time >= 1.0 {
                break;
            }
            // No point closes faster than this, so the search cannot step past a meeting.
            let radii = [0.0, (found.point + between + time * drift).length()].map(|arm| arm + body.measures.outer);
            let swinging: f64 = (0..2).map(|side| self.swings[side].cross(found.normal).length() * radii[side]).sum();
            time = (time + found.gap / (swinging - found.normal.dot(drift)).max(1e-20)).min(1.0);
        }
        Some(nearest.1)
    }
}
