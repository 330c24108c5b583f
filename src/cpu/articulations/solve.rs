//! Sets of joined bodies whose joints are solved exactly. A tree is grown through each.

use glam::{DMat3, DVec3};

use super::factor::{Branch, Tree};
use super::linkage::{self, Tie};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::joints::drives::{Purpose, Term};
use crate::cpu::joints::prepare::{JointConstraint, JointConstraints};
use crate::cpu::solver::bodies::Motion;
use crate::cpu::weldments::solve::Weldment;
use crate::model::tuning::*;

/// A body, with the joint that it hangs from and the earlier link at that joint's other end.
#[derive(Clone, Copy)]
pub struct Link {
    pub slot: usize,
    pub joint: Option<usize>,
    pub carrier: Option<usize>,
}

pub struct Articulation {
    pub links: Vec<Link>,
    /// For a linkage: the joints that close its loops, each with the number of the link whose body it hangs.
    pub loops: Vec<(usize, Link)>,
    pub has_iterative_joints: bool,
    /// For one that stands for a weldment.
    pub welded: Option<Welded>,
}

#[derive(Clone, Copy)]
pub struct Welded {
    is_held: bool,
    pub is_brittle: bool,
}

/// The first body's free motion against the second's, with what each has `gained`.
pub(super) fn motion_of(
    joint_constraint: &JointConstraint,
    motions: &[Motion],
    gained: impl Fn(&Motion) -> Twist,
) -> Twist {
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
    /// Each member hangs from the first.
    pub fn of_weldment(weldment: &Weldment) -> Self {
        let links = weldment.members.iter().enumerate().map(|(number, member)| Link {
            slot: member.slot,
            joint: None,
            carrier: (number > 0).then_some(0),
        });
        let welded = Welded { is_held: weldment.holder.is_some(), is_brittle: weldment.is_brittle };
        Self {
            links: links.collect(),
            loops: Vec::new(),
            has_iterative_joints: weldment.is_tethered,
            welded: Some(welded),
        }
    }

    pub fn links_and_loops(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().chain(self.loops.iter().map(|(_, link)| link))
    }

    pub(super) fn tree(
        &self,
        bodies: &[Body],
        joint_constraints: &JointConstraints,
        motions: &[Motion],
        purpose: Purpose,
    ) -> Tree {
        Tree::new(&self.branches(bodies, joint_constraints, motions, purpose)[..self.links.len()])
    }

    /// For each of its links and loops.
    fn branches(
        &self,
        bodies: &[Body],
        joint_constraints: &JointConstraints,
        motions: &[Motion],
        purpose: Purpose,
    ) -> Vec<Branch> {
        let yields = purpose != Purpose::Motion;
        let branch = |link: &Link| {
            let inertia = own_inertia(&motions[link.slot], bodies[link.slot].definition.free_axes());
            if self.welded.is_some_and(|welded| !welded.is_brittle && (welded.is_held || link.carrier.is_some())) {
                let [own, first] =
                    [link, &self.links[0]].map(|link| bodies[link.slot].position + motions[link.slot].moved.linear);
                let carrier = link.carrier.map(|carrier| (carrier, own - first));
                return Branch { inertia, carrier, terms: Twist::UNITS.map(|unit| (unit, Term::Held(0.0))) };
            }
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
            let terms = joint_constraint.terms(purpose);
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
        self.links_and_loops().map(branch).collect()
    }

    /// For an impulse on each body: what each gains, and the impulse through the joint of each link and loop.
    pub(super) fn answer(
        &self,
        impulses: &[Twist],
        bodies: &[Body],
        joint_constraints: &JointConstraints,
        motions: &[Motion],
    ) -> [Vec<Twist>; 2] {
        let branches = self.branches(bodies, joint_constraints, motions, Purpose::Motion);
        if self.loops.is_empty() {
            let solved = Tree::new(&branches).solve(impulses);
            return [0, 1].map(|part| solved.iter().map(|link| link[part]).collect());
        }
        let owners = (0..self.links.len()).chain(self.loops.iter().map(|&(own, _)| own));
        let ties = self.links_and_loops().zip(owners).zip(&branches).map(|((link, body), branch)| {
            let rows = link.joint.and_then(|joint| joint_constraints.get(&joint)).map_or(Twist::UNITS, |joint| {
                let side = joint.hanging.unwrap_or(0);
                joint.directions.map(|direction| (direction * [1.0, -1.0][side]).levered(joint.arms[side]))
            });
            Tie { body, branch, rows }
        });
        let inertias: Vec<_> = branches[..self.links.len()].iter().map(|branch| branch.inertia).collect();
        let unlocked = |link: &Link| {
            let (motion, axes) =
                (&motions[link.slot], DMat3::from_quat(motions[link.slot].rotation.unwrap_or_default()));
            Spatial::of_body(
                motion.inverse_mass,
                axes * DMat3::from_diagonal(motion.moments.recip()) * axes.transpose(),
            )
        };
        linkage::solve(
            &inertias,
            &self.links.iter().map(unlocked).collect::<Vec<_>>(),
            &ties.collect::<Vec<_>>(),
            impulses,
        )
    }

    pub(super) fn touched(&self, motions: &[Motion]) -> usize {
        self.links.iter().filter(|link| motions[link.slot].contacts > 0).count()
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
        if self.welded.is_some() || (!is_last && self.touched(motions) == 0) {
            return;
        }
        let impulses: Vec<_> = self.links.iter().map(|link| motions[link.slot].gathered).collect();
        let most = if self.loops.is_empty() { ARTICULATION_JOINTS } else { ARTICULATION_JOINTS / 2 };
        let gears = self.gears(joint_constraints);
        let solves = if gears.is_empty() { 1 } else { gears.len() as u32 + 2 };
        for round in 0..(most / self.links_and_loops().count() as u32 / solves).clamp(1, MODE_ROUNDS) {
            self.solve_gears(&gears, &impulses, bodies, joint_constraints, motions);
            let ([changes, through], mut has_changed) =
                (self.answer(&impulses, bodies, joint_constraints, motions), false);
            for (link, change) in self.links.iter().zip(changes) {
                let motion = &mut motions[link.slot];
                (motion.carried, motion.velocity) = (change, motion.free + change);
            }
            for (link, impulse) in self.links_and_loops().zip(through) {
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
