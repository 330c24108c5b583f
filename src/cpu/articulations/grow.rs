//! Finds the sets of joined bodies, and grows a tree through each.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::solve::{Articulation, Link};
use crate::cpu::body::Body;
use crate::model::tuning::*;

/// A joint's number, and its bodies' slots.
pub type Tie = (usize, [usize; 2]);

/// Each dynamic body's neighbours, the highest slot first, with the lowest joint to each.
type Neighbours = BTreeMap<usize, BTreeMap<std::cmp::Reverse<usize>, usize>>;

/// Breadth first.
fn grow(root: Link, neighbours: &Neighbours) -> Vec<Link> {
    let (mut links, mut seen, mut next) = (vec![root], HashSet::from([root.slot]), 0);
    while let Some(&Link { slot, .. }) = links.get(next) {
        let new = neighbours[&slot].iter().filter(|(other, _)| seen.insert(other.0));
        links.extend(new.map(|(other, &joint)| Link { slot: other.0, joint: Some(joint), carrier: Some(next) }));
        next += 1;
    }
    links
}

/// Each joint that is not in the tree hangs its later body from the other. It comes with the number of that body's link.
fn loops_of(links: &[Link], joints: &[&Tie]) -> Vec<(usize, Link)> {
    let numbers: HashMap<_, _> = links.iter().enumerate().map(|(number, link)| (link.slot, number)).collect();
    let closing = |&&(joint, slots): &&Tie| {
        let [one, other] = slots.map(|slot| numbers.get(&slot).copied());
        let own = one.max(other).filter(|&own| links[own].joint != Some(joint))?;
        Some((own, Link { slot: links[own].slot, joint: Some(joint), carrier: one.min(other) }))
    };
    joints.iter().filter_map(closing).collect()
}

/// Whether no link is coupled to more than four earlier ones, when the later ones have been eliminated. The GPU has room for
/// no more.
fn is_narrow(links: &[Link], loops: &[(usize, Link)]) -> bool {
    let mut earlier: Vec<BTreeSet<_>> = links.iter().map(|link| link.carrier.into_iter().collect()).collect();
    loops.iter().for_each(|&(own, link)| earlier[own].extend(link.carrier));
    while let Some(mut own) = earlier.pop() {
        if own.len() > 4 {
            return false;
        }
        own.pop_last().into_iter().for_each(|latest| earlier[latest].extend(&own));
    }
    true
}

/// `ties` are in the order of their numbers.
pub fn find(ties: &[Tie], bodies: &[Body]) -> Vec<Articulation> {
    let (mut neighbours, mut owned) = (Neighbours::new(), BTreeMap::<usize, Vec<Tie>>::new());
    let is_dynamic = |slot: &usize| bodies[*slot].is_dynamic();
    for &tie @ (joint, [first, second]) in ties {
        owned.entry(if is_dynamic(&first) { first } else { second }).or_default().push(tie);
        for [own, other] in [[first, second], [second, first]].into_iter().filter(|pair| is_dynamic(&pair[0])) {
            let list = neighbours.entry(own).or_default();
            is_dynamic(&other).then(|| list.entry(std::cmp::Reverse(other)).or_insert(joint));
        }
    }
    let (mut articulations, mut is_seen) = (Vec::new(), vec![false; bodies.len()]);
    for &slot in neighbours.keys() {
        if is_seen[slot] {
            continue;
        }
        let mut links = grow(Link { slot, joint: None, carrier: None }, &neighbours);
        links.iter().for_each(|link| is_seen[link.slot] = true);
        let joints: Vec<_> = links.iter().filter_map(|link| owned.get(&link.slot)).flatten().collect();
        if let Some(&&(joint, [first, second])) = joints.iter().filter(|tie| !tie.1.iter().all(is_dynamic)).min() {
            let slot = if is_dynamic(&first) { first } else { second };
            links = grow(Link { slot, joint: Some(joint), carrier: None }, &neighbours);
        }
        let loops = loops_of(&links, &joints);
        let is_linkage = joints.len() <= LINKAGE_JOINTS as usize && is_narrow(&links, &loops);
        if is_linkage {
            articulations.push(Articulation { links, loops, has_iterative_joints: false });
        } else if joints.len() <= ARTICULATION_JOINTS as usize && loops.len() <= ARTICULATION_LOOPS as usize {
            articulations.push(Articulation { links, loops: Vec::new(), has_iterative_joints: !loops.is_empty() });
        }
    }
    articulations
}
