//! A joint in one substep. One that is in no tree is a block of rows like a manifold: it shares its bodies' mass, is as
//! soft, and is iterated with them.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};

use super::drives::{DriveRow, Purpose, Standing, Term, drag_of};
use super::frame::Joint;
use super::give::Give;
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::cpu::solver::contacts::rows::{Row, total};
use crate::model::JointKind;
use crate::model::softness::Softness;
use crate::model::tuning::{ARTICULATION_RECOVERY, LIMIT_RECOVERY, LOCK_PLAY};

/// The leaders with their ratios; the offset; and the rate at which an error is removed, 1/s.
type Coupling = (Vec<(usize, f64)>, f64, f64);

#[derive(Clone, Debug)]
pub struct JointConstraint {
    pub joint: usize,
    pub bodies: [usize; 2],
    /// In a tree: the side whose body hangs from it.
    pub hanging: Option<usize>,
    pub is_breakable: bool,
    /// From each centre of mass to the one point at which both impulses act, so that they keep the angular momentum.
    pub arms: [DVec3; 2],
    /// As in `Frame`.
    pub directions: [Twist; 6],
    /// Each locked direction's number, and the rate that it is to have.
    pub locks: Vec<(usize, f64)>,
    /// The impulses along those.
    pub locked: Vec<f64>,
    /// Each driven coordinate's number, that of its direction, and its drive row.
    pub drive_rows: Vec<(usize, usize, DriveRow)>,
    /// As a drive row's drag, in the directions across a rod or a ball joint's swing.
    side_drags: [f64; 6],
    /// Its first coordinate.
    pub angle: f64,
    /// Whether it is a hinge or a slider.
    is_axial: bool,
    pub coupling: Option<Coupling>,
    /// The number of its first coordinate's direction, and the impulse that couplings give along that.
    pub main: usize,
    pub coupled_push: f64,
    /// As in `Give`.
    pub errors: [f64; 2],
}

/// No less than a direction's K, with each body's share taken as many times as it has joints.
fn k_along(direction: Twist, bodies: [&Motion; 2], arms: [DVec3; 2], is_hinge: bool) -> f64 {
    let share = |side: usize| {
        let (body, partner, impulse) = (bodies[side], bodies[1 - side], direction.levered(arms[side]));
        let own = impulse.dot(body.mobility(impulse));
        // A hinge cannot turn a body without moving one of the two.
        let turning = partner.inverse_inertia.diagonal().element_sum() * arms[1 - side].length_squared();
        let lever = if is_hinge { arms[side].reject_from_normalized(direction.angular) } else { DVec3::ZERO };
        f64::from(body.joints) * own
            / (1.0 + own * lever.length_squared() / (body.inverse_mass + partner.inverse_mass + turning))
    };
    share(0) + share(1)
}

/// Rounding turns a body about a locked axis, and nothing can turn it back. Trying to would only load the joint.
fn curable(error: DVec3, pair: [&Body; 2]) -> DVec3 {
    let [one, other] = pair.map(|body| body.definition.free_axes());
    let play = (1.0 - one * other) * LOCK_PLAY;
    let can_turn = (one * f64::from(pair[0].has_mass())).max(other * f64::from(pair[1].has_mass()));
    (error - error.clamp(-play, play)) * can_turn
}

impl JointConstraint {
    /// From where the bodies now are, warm started by the joint's last loads.
    pub fn new(
        (index, hanging): (usize, Option<usize>),
        joint: &Joint,
        bodies: &[Body],
        motions: &[Motion],
        softness: &Softness,
    ) -> Self {
        let (slots, state, kind, h) = (joint.slots(), &joint.state, joint.definition.kind, softness.substep);
        let pair = slots.map(|slot| &motions[slot]);
        let turned = |slot: usize| DQuat::from_scaled_axis(motions[slot].moved.angular) * bodies[slot].rotation;
        let [first, second] = slots.map(|slot| bodies[slot].position + motions[slot].moved.linear);
        let frame = joint.frame(
            slots.map(|slot| motions[slot].rotation.unwrap_or(turned(slot))),
            first - second,
            &bodies[slots[0]].space.periods,
        );
        let (apart, axis, directions) = (frame.error.linear, frame.directions[2].linear, frame.directions);
        let arms = match (kind, hanging) {
            (JointKind::Distance, Some(1)) => [frame.arms[0] - apart, frame.arms[1]],
            _ => [frame.arms[0], frame.arms[1] + apart],
        };

        let recovery = if hanging.is_some() { ARTICULATION_RECOVERY / h } else { softness.recovery };
        // The anchors move on curves, which part them further in a substep than their velocities say.
        // That is reckoned from the last substep's spin. With the share left out that recovery makes up, the lag does
        // no work.
        let foreseen = 1.0 - h * recovery;
        let [one, other] = [0, 1].map(|side| {
            let spin = pair[side].free.angular;
            0.5 * foreseen * (h * spin).cross(spin.cross(frame.arms[side])) / (1.0 + (h * spin).length_squared())
        });

        let error = Twist { angular: curable(frame.error.angular, slots.map(|slot| &bodies[slot])), ..frame.error };
        let load = Twist { linear: state.force.into(), angular: state.torque.into() };
        let mut give = Give::default();
        if hanging.is_none() {
            let limits = joint.coordinates().into_iter().zip(joint.definition.drives()).zip(state.axial);
            let limits = limits
                .filter(|((_, drive), _)| drive.is_some())
                .map(|((number, _), loads)| directions[number] * loads[0]);
            give = Give::new(limits.fold(load, |sum, part| sum + part) * h, pair, arms, softness);
        }
        let locked = joint.locks().iter().map(|&number| directions[number] * directions[number].dot(frame.error));
        let locked = locked.fold(Twist::default(), |sum, part| sum + part);
        let [linear, angular] =
            [(0, locked.linear), (1, locked.angular)].map(|(part, error)| give.ease(part, error.length()));
        let bias = Twist { linear: error.linear * linear, angular: error.angular * angular } * recovery
            + Twist::along(one - other);
        let (mut drift, mut side_drags, drives) = (0.0, [0.0; 6], joint.definition.drives());
        if kind == JointKind::Distance {
            let rate = (pair[0].free.at(frame.arms[0]) - pair[1].free.at(frame.arms[1])).linear;
            drift = (one - other).dot(axis)
                + foreseen * ((apart + h * rate.reject_from_normalized(axis)).length() - apart.length()) / h;
            // Tension swings a rod into line like a spring.
            let k = [0, 1].map(|number| k_along(directions[number], pair, frame.arms, false)).iter().sum();
            side_drags[..2].fill(drag_of(state.tension / apart.length().max(1e-6), k, h));
        }

        let (mut drive_rows, is_axial, armature) =
            (Vec::new(), joint.definition.is_axial(), f64::from(joint.definition.armature()));
        for (coordinate, (number, drive)) in joint.coordinates().into_iter().zip(drives).enumerate() {
            let Some(drive) = drive else { continue };
            let lever = if coordinate == 1 { frame.twist_lever } else { 1.0 };
            let ([lower, upper], value) =
                (drive.limits.map(f64::from), frame.coordinates[if is_axial { 0 } else { coordinate }]);
            let recovery = if is_axial && lower < upper { recovery.min(LIMIT_RECOVERY) } else { recovery };
            let recovery = recovery * give.ease(usize::from(number >= 3), lever * (lower - value).max(value - upper));
            let standing = Standing { value, lever, drift, recovery };
            let k = k_along(directions[number], pair, arms, kind == JointKind::Hinge);
            let drive_row = DriveRow::new(&drive, &standing, k / (1.0 + k * armature), state.axial[coordinate], h);
            let drive_row = match coordinate {
                0 => drive_row.with(h * f64::from(joint.definition.force()), 0.0),
                // An armature takes the impulse that changes its rate.
                _ => drive_row.with(armature * state.rate, armature),
            };
            // A ball joint's spring is as stiff whichever way it swings.
            if kind == JointKind::Ball && coordinate == 0 && !drive_row.is_capped {
                side_drags[4] = drag_of(drive.spring[0].into(), k_along(directions[4], pair, arms, false), h);
            }
            drive_rows.push((coordinate, number, drive_row));
        }
        Self {
            joint: index,
            bodies: slots,
            hanging,
            is_breakable: joint.definition.is_breakable(),
            arms,
            directions,
            locks: joint.locks().iter().map(|&number| (number, -directions[number].dot(bias))).collect(),
            locked: joint.locks().iter().map(|&number| h * directions[number].dot(load)).collect(),
            drive_rows,
            side_drags,
            angle: frame.coordinates.x,
            is_axial,
            coupling: joint.definition.coupling().map(|(leaders, offset)| {
                let leaders = leaders.iter().filter(|leader| leader.1 != 0.0);
                (leaders.map(|&(id, ratio)| (id.slot as usize, ratio.into())).collect(), offset.into(), recovery)
            }),
            main: joint.coordinates()[0],
            coupled_push: 0.0,
            errors: give.errors,
        }
    }

    /// What each direction does in a tree.
    pub fn terms(&self, purpose: Purpose) -> [Term; 6] {
        let yields = purpose != Purpose::Motion;
        let mut terms = self.side_drags.map(|drag| Term::Free { push: 0.0, drag });
        self.locks.iter().for_each(|&(number, rate)| terms[number] = Term::Held(if yields { 0.0 } else { rate }));
        let count = if self.is_axial && purpose == Purpose::Impacts { 1 } else { 3 };
        for (_, number, drive_row) in self.drive_rows.iter().take(count) {
            terms[*number] = terms[*number].and(if yields { drive_row.yielding_term() } else { drive_row.term() });
        }
        terms[self.main] =
            terms[self.main].and(Term::Free { push: if yields { 0.0 } else { self.coupled_push }, drag: 0.0 });
        terms
    }

    /// Takes what a tree has found: the first body's motion against the second's, and the impulse on it. True if a
    /// coordinate goes on to another mode.
    pub fn follow(&mut self, motion: Twist, impulse: Twist, may_yield: bool) -> bool {
        self.locked = self.locks.iter().map(|&(number, _)| self.directions[number].dot(impulse)).collect();
        let along = self.directions[self.main];
        let impulse = impulse - along * self.coupled_push;
        if let (true, [(.., main), (.., passive)]) = (self.is_axial, self.drive_rows.as_mut_slice()) {
            return DriveRow::follow_both([main, passive], along.dot(motion), along.dot(impulse), may_yield);
        }
        let follow = |(_, number, drive_row): &mut (usize, usize, DriveRow)| {
            drive_row.follow(self.directions[*number].dot(motion), self.directions[*number].dot(impulse), may_yield)
        };
        self.drive_rows.iter_mut().map(follow).filter(|&has_changed| has_changed).count() > 0
    }

    pub(super) fn row_of(&self, direction: Twist) -> Row {
        Row([direction.levered(self.arms[0]), direction.levered(self.arms[1]) * -1.0])
    }

    pub fn locked_impulse(&self) -> Twist {
        let parts =
            self.locks.iter().zip(&self.locked).map(|(&(number, _), &impulse)| self.directions[number] * impulse);
        parts.fold(Twist::default(), |sum, part| sum + part)
    }

    /// On the first body, at the joint.
    pub(super) fn impulse(&self) -> Twist {
        let parts = self
            .drive_rows
            .iter()
            .map(|(_, number, drive_row)| self.directions[*number] * drive_row.impulses.element_sum());
        parts.fold(self.locked_impulse(), |sum, part| sum + part)
    }

    pub fn total(&self) -> [Twist; 2] {
        total(&[self.row_of(self.impulse())], &[1.0])
    }
}

/// The joints that take part in a substep, by number.
pub type JointConstraints = BTreeMap<usize, JointConstraint>;
