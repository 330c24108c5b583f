//! Sets of joined bodies whose joints are solved exactly. A tree is grown through each, and the joints that close loops
//! are swept with the contacts.

use glam::{DMat3, DVec3};

use super::factor::{Branch, Tree};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::joints::drives::Term;
use crate::cpu::joints::prepare::{Linkage, Linkages};
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::*;

/// A body, with the joint that it hangs from and the earlier node at that joint's other end.
#[derive(Clone, Copy)]
pub struct Node {
    pub slot: usize,
    pub joint: Option<usize>,
    pub carrier: Option<usize>,
}

pub struct Mechanism(pub Vec<Node>);

/// The first body's free motion against the second's, with what each has `gained`.
fn motion_of(linkage: &Linkage, motions: &[Motion], gained: impl Fn(&Motion) -> Twist) -> Twist {
    let [first, second] = [0, 1].map(|side| {
        let motion = &motions[linkage.bodies[side]];
        (motion.free + gained(motion)).at(linkage.arms[side])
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

impl Mechanism {
    /// If it `yields`, whatever could give way is free: limits, motors, capped servos, and joints that can break.
    pub(super) fn tree(&self, bodies: &[Body], linkages: &Linkages, motions: &[Motion], yields: bool) -> Tree {
        let branch = |node: &Node| {
            let inertia = own_inertia(&motions[node.slot], bodies[node.slot].definition.free_axes());
            let linkage =
                node.joint.and_then(|joint| linkages.get(&joint)).filter(|joint| !(yields && joint.is_breakable));
            let Some(linkage) = linkage else {
                let terms = Twist::UNITS.map(|unit| (unit, Term::Free { push: 0.0, drag: 0.0 }));
                return Branch { inertia, carrier: None, terms };
            };
            let side = linkage.hanging.unwrap_or(0);
            let present = if yields { Twist::default() } else { motion_of(linkage, motions, |_| Twist::default()) };
            let terms = linkage.terms(yields);
            let term = |number: usize| {
                let (direction, rate) = (linkage.directions[number], linkage.directions[number].dot(present));
                let change = match terms[number] {
                    Term::Held(wanted) => Term::Held(wanted - rate),
                    Term::Free { push, drag } => Term::Free { push: push - drag * rate, drag },
                };
                ((direction * [1.0, -1.0][side]).at(-linkage.arms[side]), change)
            };
            let carrier = node.carrier.map(|carrier| (carrier, linkage.arms[1 - side] - linkage.arms[side]));
            Branch { inertia, carrier, terms: std::array::from_fn(term) }
        };
        Tree::new(&self.0.iter().map(branch).collect::<Vec<_>>())
    }

    pub(super) fn touched(&self, motions: &[Motion]) -> usize {
        self.0.iter().filter(|node| motions[node.slot].contacts > 0).count()
    }

    /// Gives its bodies the velocities that its joints and the gathered impulses call for. One that nothing touches is
    /// solved only after a substep's last sweep.
    pub fn solve(&self, bodies: &[Body], linkages: &mut Linkages, motions: &mut [Motion], is_last: bool) {
        if !is_last && self.touched(motions) == 0 {
            return;
        }
        let impulses: Vec<_> = self.0.iter().map(|node| motions[node.slot].gathered).collect();
        for round in 0..(MECHANISM_JOINTS / self.0.len() as u32).clamp(1, MODE_ROUNDS) {
            let (solved, mut has_changed) = (self.tree(bodies, linkages, motions, false).solve(&impulses), false);
            for (node, [change, impulse]) in self.0.iter().zip(solved) {
                let motion = &mut motions[node.slot];
                (motion.carried, motion.velocity) = (change, motion.free + change);
                if let Some(linkage) = node.joint.and_then(|joint| linkages.get_mut(&joint)) {
                    let side = linkage.hanging.unwrap_or(0);
                    let impulse = impulse.levered(-linkage.arms[side]) * [1.0, -1.0][side];
                    has_changed |= linkage.follow(
                        motion_of(linkage, motions, |motion| motion.carried),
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
