//! Finds the sets of joined bodies, and grows a tree through each.

use std::collections::BTreeMap;

use super::solve::{Mechanism, Node};
use crate::cpu::body::Body;
use crate::model::tuning::*;

/// A joint's number, and its bodies' slots.
pub type Tie = (usize, [usize; 2]);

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
