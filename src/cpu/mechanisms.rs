//! Sets of joined bodies whose joints are solved exactly. A tree is grown through each, and the joints that close loops
//! are swept with the contacts.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};

use super::body::{Body, Motion, Twist};
use super::linkage::Linkage;
use super::rules::Term;
use super::spatial::Spatial;
use super::tree::{Branch, Tree};
use crate::model::tuning::*;

/// A joint's number, and its bodies' slots.
pub type Tie = (usize, [usize; 2]);
/// The joints that take part in a substep, by number.
pub type Linkages = BTreeMap<usize, Linkage>;

/// A body, with the joint that it hangs from and the earlier node at that joint's other end.
#[derive(Clone, Copy)]
pub struct Node {
    pub slot: usize,
    pub joint: Option<usize>,
    carrier: Option<usize>,
}

pub struct Mechanism(pub Vec<Node>);

/// Each dynamic body's neighbours, the highest slot first, with the lowest joint to each.
type Neighbours = BTreeMap<usize, BTreeMap<std::cmp::Reverse<usize>, usize>>;

/// Breadth first.
fn grow(root: Node, neighbours: &Neighbours) -> Vec<Node> {
    let (mut nodes, mut seen, mut next) = (vec![root], std::collections::HashSet::from([root.slot]), 0);
    while let Some(&Node { slot, .. }) = nodes.get(next) {
        let new = neighbours[&slot].iter().filter(|(other, _)| seen.insert(other.0));
        nodes.extend(new.map(|(other, &joint)| Node { slot: other.0, joint: Some(joint), carrier: Some(next) }));
        next += 1;
    }
    nodes
}

/// `ties` are in the order of their numbers.
pub fn find(ties: &[Tie], bodies: &[Body]) -> Vec<Mechanism> {
    let (mut neighbours, mut owned) = (Neighbours::new(), BTreeMap::<usize, Vec<Tie>>::new());
    let is_dynamic = |slot: &usize| bodies[*slot].is_dynamic();
    for &tie @ (joint, [first, second]) in ties {
        owned.entry(if is_dynamic(&first) { first } else { second }).or_default().push(tie);
        for [own, other] in [[first, second], [second, first]].into_iter().filter(|pair| is_dynamic(&pair[0])) {
            let list = neighbours.entry(own).or_default();
            is_dynamic(&other).then(|| list.entry(std::cmp::Reverse(other)).or_insert(joint));
        }
    }
    let (mut mechanisms, mut is_seen) = (Vec::new(), vec![false; bodies.len()]);
    for &slot in neighbours.keys() {
        if is_seen[slot] {
            continue;
        }
        let mut nodes = grow(Node { slot, joint: None, carrier: None }, &neighbours);
        nodes.iter().for_each(|node| is_seen[node.slot] = true);
        let joints: Vec<_> = nodes.iter().filter_map(|node| owned.get(&node.slot)).flatten().collect();
        if let Some(&&(joint, [first, second])) = joints.iter().filter(|tie| !tie.1.iter().all(is_dynamic)).min() {
            let slot = if is_dynamic(&first) { first } else { second };
            nodes = grow(Node { slot, joint: Some(joint), carrier: None }, &neighbours);
        }
        let loops = joints.len() - nodes.iter().filter(|node| node.joint.is_some()).count();
        if joints.len() <= MECHANISM_JOINTS as usize && loops <= MECHANISM_LOOPS as usize {
            mechanisms.push(Mechanism(nodes));
        }
    }
    mechanisms
}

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
    fn tree(&self, bodies: &[Body], linkages: &Linkages, motions: &[Motion], yields: bool) -> Tree {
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

    fn touched(&self, motions: &[Motion]) -> usize {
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

    /// What each body offers to its contacts, where `count` pushes come at once, of which a share meets its own inertia.
    ///
    /// The true mobility W of one body is that of the whole mechanism, felt there. With N bodies pushed at once, N W is
    /// sure not to overshoot, and so is the body's own. Any mean of the two inertias is then safe too.
    fn offers(&self, tree: &Tree, motions: &[Motion], count: f64, own_share: f64) -> Vec<Spatial> {
        let offer = |(node, mobility): (&Node, Spatial)| {
            let motion = &motions[node.slot];
            let (rotation, mass) = (motion.rotation.unwrap_or_default(), motion.inverse_mass.recip());
            let mut mean = Spatial::of(|impulse| mobility * impulse * (count / (1.0 - own_share)));
            for (axis, moment) in DVec3::AXES.map(|axis| rotation * axis).into_iter().zip(motion.moments.to_array()) {
                for (direction, inertia) in
                    [(Twist::along(axis), own_share * mass), (Twist::about(axis), own_share * moment)]
                {
                    mean = mean.less(mean * direction, inertia / (1.0 + inertia * direction.dot(mean * direction)));
                }
            }
            Spatial::of(|impulse| mean * impulse + motion.response(impulse) * LEAST_RESPONSE)
        };
        self.0.iter().zip(tree.mobilities()).map(offer).collect()
    }

    /// At the start of a substep: what each body offers to lasting contacts, unless its own mass would do as well.
    pub fn respond(&self, bodies: &[Body], linkages: &Linkages, motions: &mut [Motion]) {
        let (count, mass) = (self.touched(motions) as f64, |node: &Node| motions[node.slot].inverse_mass.recip());
        let touched = self.0.iter().filter(|node| motions[node.slot].contacts > 0);
        let lightest = touched.map(mass).fold(f64::INFINITY, f64::min);
        let is_heavy = self.0.iter().map(mass).sum::<f64>() > 1.001 * count * (count + OWN_MASS_PARTS) * lightest;
        if count > 0.0 && (count <= 2.0 || self.0[0].joint.is_some() || is_heavy) {
            let tree = self.tree(bodies, linkages, motions, true);
            let offers = self.offers(&tree, motions, count, (count - 1.0) / (count + OWN_MASS_PARTS));
            self.0.iter().zip(offers).for_each(|(node, offer)| motions[node.slot].offer = Some(Box::new(offer)));
        }
    }

    /// For a round of `impacts` in all: the tree that passes them on, and what each body offers to them.
    pub fn meet_impacts(
        &self,
        impacts: u32,
        bodies: &[Body],
        linkages: &Linkages,
        motions: &[Motion],
    ) -> (Tree, Vec<Spatial>) {
        let tree = self.tree(bodies, linkages, motions, true);
        let offers = self.offers(&tree, motions, impacts.into(), 0.0);
        (tree, offers)
    }
}
