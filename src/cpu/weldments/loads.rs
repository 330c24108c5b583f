//! Finds the loads in a weldment's welds, and breaks those that are too weak.
//!
//! The loads that give each member what it has borne are many. It takes those of the least elastic energy, by conjugate
//! gradients, `LOAD_ROUNDS` in a step. A weld keeps its direction in its first two `axial`, and in the third the roots of the
//! last two residuals, and 1 if it is still far from its load.

use glam::DVec3;

use super::solve::{Member, Weld, Weldment, rotated};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::frame::Joint;
use crate::model::tuning::{LOAD_ROUNDS, LOAD_TOLERANCE};

fn twist_of(linear: [f64; 3], angular: [f64; 3]) -> Twist {
    Twist { linear: linear.into(), angular: angular.into() }
}

fn weighted(twist: Twist, [linear, angular]: [f64; 2]) -> Twist {
    Twist { linear: twist.linear * linear, angular: twist.angular * angular }
}

impl Weld {
    /// Each member, its arm, and the sense in which the load acts on it.
    fn ends(&self) -> impl Iterator<Item = (usize, DVec3, f64)> {
        (0..2).filter_map(|side| Some((self.members[side]?, self.arms[side], [1.0, -1.0][side])))
    }
}

impl Weldment {
    /// After the substeps. Gives each weld that breaks, with the force and the torque that did so.
    pub fn settle(&self, joints: &mut [Option<Joint>], bodies: &[Body], time_step: f64) -> Vec<(usize, [f64; 2])> {
        let states: Vec<_> = self.welds.iter().filter_map(|weld| Some(joints[weld.joint].as_ref()?.state)).collect();
        let mut loads: Vec<_> = states.iter().map(|state| twist_of(state.force, state.torque)).collect();
        let mut directions: Vec<_> = states.iter().map(|state| twist_of(state.axial[0], state.axial[1])).collect();
        let body = |member: usize| &bodies[self.members[member].slot];
        let stiffness = |weld: &Weld| {
            // That of a square face as wide as the smaller body.
            let size = weld.ends().map(|(member, ..)| body(member).size()).fold(f64::INFINITY, f64::min);
            [1.0, size * size / 3.0].map(|part| part * size / body(0).size())
        };
        let ease = |member: usize| {
            let own = body(member);
            [1.0, 3.0 / own.measures.outer.powi(2)]
                .map(|part| part * body(0).size() / (self.members[member].welds * own.size()))
        };
        let wanted: Vec<_> = self.members.iter().map(|member| member.borne * time_step.recip()).collect();
        let tolerance = self.tolerance(&wanted, states.iter().map(|state| state.tension), ease, bodies, time_step);

        let mut residuals = Vec::new();
        for round in 0..=LOAD_ROUNDS as usize {
            let mut lacks = wanted.clone();
            for (weld, &load) in self.welds.iter().zip(&loads) {
                weld.ends().for_each(|(member, arm, sense)| lacks[member] += load.levered(arm) * -sense);
            }
            let potentials: Vec<_> =
                lacks.iter().enumerate().map(|(member, &lack)| weighted(lack, ease(member))).collect();
            let square: f64 = lacks.iter().zip(&potentials).map(|(lack, &potential)| lack.dot(potential)).sum();
            residuals.push(square.sqrt());
            if square <= tolerance || round == LOAD_ROUNDS as usize {
                break;
            }
            let mut work = 0.0;
            for ((weld, state), direction) in self.welds.iter().zip(&states).zip(&mut directions) {
                let growth = match (round, state.axial[2]) {
                    (1.., _) => residuals[round] / residuals[round - 1],
                    // It goes on from the last step if what is borne has hardly changed.
                    (_, [last, before, _]) if (residuals[0] - last).abs() < 0.05 * last => residuals[0] / before,
                    _ => 0.0,
                };
                let strain = weld
                    .ends()
                    .fold(Twist::default(), |sum, (member, arm, sense)| sum + potentials[member].at(arm) * sense);
                *direction = weighted(strain, stiffness(weld)) + *direction * growth.powi(2);
                work += direction.dot(weighted(*direction, stiffness(weld).map(f64::recip)));
            }
            loads.iter_mut().zip(&directions).for_each(|(load, &direction)| *load += direction * (square / work));
        }

        let last = match residuals[..] {
            [.., before, last] if residuals.len() > LOAD_ROUNDS as usize => {
                [last, before, f64::from(self.is_brittle && last * last > 16.0 * tolerance)]
            }
            _ => [0.0; 3],
        };
        let keep = |((weld, load), direction): ((&Weld, Twist), Twist)| {
            let (joint, load) = (joints[weld.joint].as_mut()?, Some(load).filter(|load| load.dot(*load).is_finite()));
            let [load, direction] = [load, Some(direction).filter(|_| load.is_some() && last[1] > 0.0)]
                .map(|own| rotated(self.rotation, own.unwrap_or_default()));
            (joint.state.force, joint.state.torque, joint.state.tension) =
                (load.linear.into(), load.angular.into(), load.linear.length());
            (joint.state.axial, joint.is_creeping) =
                ([direction.linear.into(), direction.angular.into(), last], last[2] > 0.0);
            let strengths = [joint.definition.break_force, joint.definition.break_torque]
                .map(|most| most.map_or(f64::INFINITY, f64::from));
            let is_torn = weld.ends().any(|(member, ..)| self.members[member].is_torn);
            let loads = [joint.state.tension.max(if is_torn { strengths[0] } else { 0.0 }), load.angular.length()];
            joint.state.is_broken = is_torn || loads[0] > strengths[0] || loads[1] > strengths[1];
            joint.state.is_broken.then_some((weld.joint, loads))
        };
        self.welds.iter().zip(loads).zip(directions).filter_map(keep).collect()
    }

    /// The square of the residual that is let stand. It allows for the GPU's rounding.
    fn tolerance(
        &self,
        wanted: &[Twist],
        tensions: impl Iterator<Item = f64>,
        ease: impl Fn(usize) -> [f64; 2],
        bodies: &[Body],
        time_step: f64,
    ) -> f64 {
        let members = || self.members.iter().zip(wanted);
        let forces = members().flat_map(|(member, wanted)| {
            [
                member.noise / time_step,
                wanted.linear.length(),
                wanted.angular.length() / bodies[member.slot].measures.outer,
            ]
        });
        let unit = forces.chain(tensions).fold(0.0, f64::max);
        let term = |(index, (member, &wanted)): (usize, (&Member, &Twist))| {
            LOAD_TOLERANCE.powi(2) * wanted.dot(weighted(wanted, ease(index)))
                + ease(index)[0] * (1e-5 * unit + member.noise / time_step).powi(2)
        };
        members().enumerate().map(term).sum()
    }
}
