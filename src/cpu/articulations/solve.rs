//! Sets of joined bodies whose joints are solved exactly. A tree is grown through each, and the joints that close loops
//! are iterated with the contacts.

use glam::{DMat3, DVec3};

use super::factor::{Branch, Tree};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::joints::drives::Term;
use crate::cpu::joints::prepare::{JointConstraint, JointConstraints};
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::*;

/// A body, with the joint that it hangs from and the earlier link at that joint's other end.
#[derive(Clone, Copy)]
pub struct Link {
    pub slot: usize,
    pub joint: Option<usize>,
    pub carrier: Option<usize>,
}

pub struct Articulation(pub Vec<Link>);

/// The first body's free motion against the second's, with what each has `gained`.
fn motion_of(joint_constraint: &JointConstraint, motions: &[Motion], gained: impl Fn(&Motion) -> Twist) -> Twist {
    let [first, second] = [0, 1].map(|side| {
        let motion = &motions[joint_constraint.bodies[side]];
        (motion.free + gained(motion)).at(joint_constraint.arms[side])
    });
    first - second
}

fn own_inertia(motion: &Motion, free_axes: DVec3) -> Spatial {
    let axes = DMat3::from_quat(motion.rotation.unwrap_or_default());
    let locks = DMat3::from_diagonal((1.0 - free_axes) * LOCKED_INERTIA * motion.moments.max_element());
    Spatial::of_body(
        motion.inverse_mass.recip(),
        axes * DMat3::from_diagonal(motion.moments) * axes.transpose() + locks,
    )
}

impl Articulation {
    /// If it `yields`, whatever could give way is free: limits, motors, capped servos, and joints that can break.
    pub(super) fn tree(
        &self,
        bodies: &[Body],
        joint_constraints: &JointConstraints,
        motions: &[Motion],
        yields: bool,
    ) -> Tree {
        let branch = |link: &Link| {
            let inertia = own_inertia(&motions[link.slot], bodies[link.slot].definition.free_axes());
            let joint_constraint = link
                .joint
                .and_then(|joint| joint_constraints.get(&joint))
                .filter(|joint| !(yields && joint.is_breakable));
            let Some(joint_constraint) = joint_constraint else {
                let terms = Twist::UNITS.map(|unit| (unit, Term::Free { push: 0.0, drag: 0.0 }));
                return Branch { inertia, carrier: None, terms };
            };
            let side = joint_constraint.hanging.unwrap_or(0);
            let present =
                if yields { Twist::default() } else { motion_of(joint_constraint, motions, |_| Twist::default()) };
            let terms = joint_constraint.terms(yields);
            let term = |number: usize| {
                let (direction, rate) =
                    (joint_constraint.directions[number], joint_constraint.directions[number].dot(present));
                let change = match terms[number] {
                    Term::Held(wanted) => Term::Held(wanted - rate),
                    Term::Free { push, drag } => Term::Free { push: push - drag * rate, drag },
                };
                ((direction * [1.0, -1.0][side]).at(-joint_constraint.arms[side]), change)
            };
            let carrier =
                link.carrier.map(|carrier| (carrier, joint_constraint.arms[1 - side] - joint_constraint.arms[side]));
            Branch { inertia, carrier, terms: std::array::from_fn(term) }
        };
        Tree::new(&self.0.iter().map(branch).collect::<Vec<_>>())
    }

    pub(super) fn touched(&self, motions: &[Motion]) -> usize {
        self.0.iter().filter(|link| motions[link.slot].contacts > 0).count()
    }

    /// Gives its bodies the velocities that its joints and the gathered impulses call for. One that nothing touches is
    /// solved only after a substep's last iteration.
    pub fn solve(
        &self,
        bodies: &[Body],
        joint_constraints: &mut JointConstraints,
        motions: &mut [Motion],
        is_last: bool,
    ) {
        if !is_last && self.touched(motions) == 0 {
            return;
        }
        let impulses: Vec<_> = self.0.iter().map(|link| motions[link.slot].gathered).collect();
        for round in 0..(ARTICULATION_JOINTS / self.0.len() as u32).clamp(1, MODE_ROUNDS) {
            let (solved, mut has_changed) =
                (self.tree(bodies, joint_constraints, motions, false).solve(&impulses), false);
            for (link, [change, impulse]) in self.0.iter().zip(solved) {
                let motion = &mut motions[link.slot];
                (motion.carried, motion.velocity) = (change, motion.free + change);
                if let Some(joint_constraint) = link.joint.and_then(|joint| joint_constraints.get_mut(&joint)) {
                    let side = joint_constraint.hanging.unwrap_or(0);
                    let impulse = impulse.levered(-joint_constraint.arms[side]) * [1.0, -1.0][side];
                    has_changed |= joint_constraint.follow(
                        motion_of(joint_constraint, motions, |motion| motion.carried),
                        impulse,
                        round < FREE_ROUNDS,
                    );
                }
            }
            if !has_changed {
                return;
            }
        }
    }
}
