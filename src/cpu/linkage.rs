//! A joint in one substep. One that is in no tree is a block of rows like a manifold: it shares its bodies' mass, is as
//! soft, and is swept with them.

use glam::{DQuat, DVec3};

use super::body::{Body, Motion, Twist};
use super::joints::Joint;
use super::rows::{Row, total};
use super::rules::{Rule, Standing, Term, drag_of};
use crate::model::JointKind;
use crate::model::softness::{Softness, sweep_weight};
use crate::model::tuning::MECHANISM_RECOVERY;

#[derive(Clone, Debug)]
pub struct Linkage {
    pub joint: usize,
    pub bodies: [usize; 2],
    /// In a tree: the side whose body hangs from it.
    pub hanging: Option<usize>,
    pub is_breakable: bool,
    /// From each centre of mass to the one point at which both impulses act, so that they keep the angular momentum.
    pub arms: [DVec3; 2],
    /// As in `Stance`.
    pub directions: [Twist; 6],
    /// Each locked direction's number, and the rate that it is to have.
    locks: Vec<(usize, f64)>,
    /// The impulses along those.
    locked: Vec<f64>,
    /// Each driven coordinate's number, that of its direction, and its rule.
    rules: Vec<(usize, usize, Rule)>,
    /// As a rule's drag, in the directions across a rod or a ball joint's swing.
    side_drags: [f64; 6],
    angle: f64,
}

/// No less than a direction's response, with each body's share taken as many times as it has joints.
fn response_along(direction: Twist, bodies: [&Motion; 2], arms: [DVec3; 2], is_hinge: bool) -> f64 {
    let share = |side: usize| {
        let (body, partner, impulse) = (bodies[side], bodies[1 - side], direction.levered(arms[side]));
        let own = impulse.dot(body.response(impulse));
        // A hinge cannot turn a body without moving one of the two.
        let turning = partner.inverse_inertia.diagonal().element_sum() * arms[1 - side].length_squared();
        let lever = if is_hinge { arms[side].reject_from_normalized(direction.angular) } else { DVec3::ZERO };
        f64::from(body.joints) * own
            / (1.0 + own * lever.length_squared() / (body.inverse_mass + partner.inverse_mass + turning))
    };
    share(0) + share(1)
}

impl Linkage {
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
        let stance = joint.stance(
            slots.map(|slot| motions[slot].rotation.unwrap_or(turned(slot))),
            first - second,
            &bodies[slots[0]].space.periods,
        );
        let (apart, axis, directions) = (stance.error.linear, stance.directions[2].linear, stance.directions);
        let arms = match (kind, hanging) {
            (JointKind::Distance, Some(1)) => [stance.arms[0] - apart, stance.arms[1]],
            _ => [stance.arms[0], stance.arms[1] + apart],
        };

        let recovery = if hanging.is_some() { MECHANISM_RECOVERY / h } else { softness.recovery };
        // The anchors move on curves, which part them further in a substep than their velocities say.
        // That is reckoned from the last substep's spin. With the share left out that recovery makes up, the lag does no work.
        let foreseen = 1.0 - h * recovery;
        let [one, other] = [0, 1].map(|side| {
            let spin = pair[side].free.angular;
            0.5 * foreseen * (h * spin).cross(spin.cross(stance.arms[side])) / (1.0 + (h * spin).length_squared())
        });

        let bias = stance.error * recovery + Twist::along(one - other);
        let (mut drift, mut side_drags, drives) = (0.0, [0.0; 6], joint.definition.drives());
        if kind == JointKind::Distance {
            let rate = (pair[0].free.at(stance.arms[0]) - pair[1].free.at(stance.arms[1])).linear;
            drift = (one - other).dot(axis)
                + foreseen * ((apart + h * rate.reject_from_normalized(axis)).length() - apart.length()) / h;
            // Tension swings a rod into line like a spring.
            let response =
                [0, 1].map(|number| response_along(directions[number], pair, stance.arms, false)).iter().sum();
            side_drags[..2].fill(drag_of(state.tension / apart.length().max(1e-6), response, h));
        }

        let mut rules = Vec::new();
        for (coordinate, (number, drive)) in joint.coordinates().into_iter().zip(drives).enumerate() {
            let Some(drive) = drive else { continue };
            let lever = if coordinate == 1 { stance.twist_lever } else { 1.0 };
            let standing = Standing { value: stance.coordinates[coordinate], lever, drift, recovery };
            let response = response_along(directions[number], pair, arms, kind == JointKind::Hinge);
            let rule = Rule::new(&drive, &standing, response, state.axial[coordinate], h);
            // A ball joint's spring is as stiff whichever way it swings.
            if kind == JointKind::Ball && coordinate == 0 && !rule.is_capped {
                side_drags[4] = drag_of(drive.spring[0].into(), response_along(directions[4], pair, arms, false), h);
            }
            rules.push((coordinate, number, rule));
        }
        let load = Twist { linear: state.force.into(), angular: state.torque.into() };
        Self {
            joint: index,
            bodies: slots,
            hanging,
            is_breakable: joint.definition.is_breakable(),
            arms,
            directions,
            locks: joint.locks().iter().map(|&number| (number, -directions[number].dot(bias))).collect(),
            locked: joint.locks().iter().map(|&number| h * directions[number].dot(load)).collect(),
            rules,
            side_drags,
            angle: stance.coordinates.x,
        }
    }

    /// What each direction does in a tree. If it `yields`, whatever could give way is free, and nothing is asked for.
    pub fn terms(&self, yields: bool) -> [Term; 6] {
        let mut terms = self.side_drags.map(|drag| Term::Free { push: 0.0, drag });
        self.locks.iter().for_each(|&(number, rate)| terms[number] = Term::Held(if yields { 0.0 } else { rate }));
        for (_, number, rule) in &self.rules {
            terms[*number] = if yields { rule.yielding_term() } else { rule.term() };
        }
        terms
    }

    /// Takes what a tree has found: the first body's motion against the second's, and the impulse on it. True if a
    /// coordinate goes on to another mode.
    pub fn follow(&mut self, motion: Twist, impulse: Twist, may_yield: bool) -> bool {
        self.locked = self.locks.iter().map(|&(number, _)| self.directions[number].dot(impulse)).collect();
        let follow = |(_, number, rule): &mut (usize, usize, Rule)| {
            rule.follow(self.directions[*number].dot(motion), self.directions[*number].dot(impulse), may_yield)
        };
        self.rules.iter_mut().map(follow).filter(|&has_changed| has_changed).count() > 0
    }

    fn row_of(&self, direction: Twist) -> Row {
        Row([direction.levered(self.arms[0]), direction.levered(self.arms[1]) * -1.0])
    }

    fn locked_impulse(&self) -> Twist {
        let parts =
            self.locks.iter().zip(&self.locked).map(|(&(number, _), &impulse)| self.directions[number] * impulse);
        parts.fold(Twist::default(), |sum, part| sum + part)
    }

    /// On the first body, at the joint.
    fn impulse(&self) -> Twist {
        let parts = self.rules.iter().map(|(_, number, rule)| self.directions[*number] * rule.impulses.element_sum());
        parts.fold(self.locked_impulse(), |sum, part| sum + part)
    }

    pub fn total(&self) -> [Twist; 2] {
        total(&[self.row_of(self.impulse())], &[1.0])
    }

    /// The locked directions are solved together and exactly, and then each coordinate, with those giving way only by
    /// their softness.
    pub fn sweep(&mut self, motions: &[Motion], softness: &Softness, index: u32) {
        let (bodies, weight, count) = (self.bodies.map(|slot| &motions[slot]), sweep_weight(index), self.locked.len());
        let numbers = self.locks.iter().map(|lock| lock.0).chain(self.rules.iter().map(|rule| rule.1));
        let rows: Vec<_> = numbers.map(|number| self.row_of(self.directions[number])).collect();
        let coupling =
            |row: usize, other: usize| rows[row].coupling(&rows[other], bodies, bodies.map(|body| body.parts(true)));
        let rate = |row: usize| rows[row].rate(bodies.map(|body| body.velocity));
        let augmented = |row: usize| {
            (0..rows.len()).map(|other| coupling(row, other)).chain([rate(row) - self.locks[row].1]).collect()
        };
        let (solved, soft) = (eliminate((0..count).map(augmented).collect()), softness.compliance);
        let stopping = |row: usize| -weight * (solved[row][rows.len()] + soft * self.locked[row]) / (1.0 + soft);
        let mut changes: Vec<_> = (0..count).map(stopping).collect();

        for (own, (.., rule)) in (count..).zip(&mut self.rules) {
            let reaction = |row: usize| solved[row][own] / (1.0 + soft);
            let response = coupling(own, own) - (0..count).map(|row| coupling(own, row) * reaction(row)).sum::<f64>();
            let remaining = weight * rate(own) + (0..own).map(|row| coupling(own, row) * changes[row]).sum::<f64>();
            let gain = rule.sweep(remaining, response.max(1e-12 * coupling(own, own)), weight, soft);
            (0..count).for_each(|row| changes[row] -= reaction(row) * gain);
            changes.push(gain);
        }
        self.locked.iter_mut().zip(changes).for_each(|(impulse, change)| *impulse += change);
    }

    /// Ends the substep: keeps the loads, or breaks the joint and gives the force and the torque that did so.
    pub fn settle(&self, joint: &mut Joint, substep: f64) -> Option<[f64; 2]> {
        let (whole, locked, state) =
            (self.impulse() * substep.recip(), self.locked_impulse() * substep.recip(), &mut joint.state);
        let loads = [whole.linear.length(), whole.angular.length()];
        let strengths = [joint.definition.break_force, joint.definition.break_torque];
        state.is_broken = strengths.iter().zip(loads).any(|(most, load)| most.is_some_and(|most| load > most.into()));
        if (loads[0] + loads[1]).is_finite() {
            (state.force, state.torque) = (locked.linear.into(), locked.angular.into());
            (state.angle, state.tension) = (self.angle, loads[0]);
            self.rules
                .iter()
                .for_each(|(coordinate, _, rule)| state.axial[*coordinate] = (rule.impulses / substep).into());
        }
        state.is_broken.then_some(loads)
    }
}

/// Gauss and Jordan's elimination, of a positive definite matrix with right-hand sides beside it.
fn eliminate(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..rows.len() {
        let unit: Vec<_> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(entry, unit)| *entry -= factor * unit);
        }
        rows[pivot] = unit;
    }
    rows
}
