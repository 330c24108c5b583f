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

/// `ties` are in the order of their numbers. `roots` is by slot, and has one for each body with any of the `welds`.
///
/// A set that is too large or too wide is taken again, by parts: the bodies with no weld that are joined, and lie in one run of
/// `PART_SLOTS` slots.
pub fn find(ties: &[Tie], bodies: &[Body], welds: &HashSet<usize>, roots: &[Option<usize>]) -> Vec<Articulation> {
    let mut articulations = among(ties, bodies, welds, &[]);
    let mut is_left: Vec<_> = roots.iter().map(Option::is_none).collect();
    articulations.iter().flat_map(|articulation| &articulation.links).for_each(|link| is_left[link.slot] = false);
    let is_within = |&(_, slots): &Tie| {
        let runs = slots.map(|slot| bodies[slot].is_dynamic().then_some(slot / PART_SLOTS as usize));
        slots.iter().all(|&slot| is_left[slot]) && (runs[0] == runs[1] || runs.contains(&None))
    };
    let (within, cut): (Vec<_>, Vec<_>) = ties.iter().copied().partition(is_within);
    let mut cuts = vec![0; bodies.len()];
    cut.iter().flat_map(|tie| tie.1).for_each(|slot| cuts[slot] += 1);
    articulations.extend(among(&within, bodies, welds, &cuts));
    articulations
}

/// `cuts` counts the other joints of each slot.
fn among(ties: &[Tie], bodies: &[Body], welds: &HashSet<usize>, cuts: &[u32]) -> Vec<Articulation> {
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
        let is_linkage = is_narrow(&links, &loops);
        let cuts: u32 = links.iter().filter_map(|link| cuts.get(link.slot)).sum();
        // With more welds than a tree has joints, those close loops, and a weldment is the stiffer.
        let is_welded = joints.iter().filter(|tie| welds.contains(&tie.0)).count() > joints.len() - loops.len();
        let keeps_tree = !is_welded && (is_linkage || loops.len() <= ARTICULATION_LOOPS as usize);
        if keeps_tree && joints.len() <= ARTICULATION_JOINTS as usize && cuts <= PART_CUTS {
            let has_iterative_joints = cuts > 0 || !(is_linkage || loops.is_empty());
            let loops = if is_linkage { loops } else { Vec::new() };
            articulations.push(Articulation { links, loops, has_iterative_joints, welded: None });
        }
    }
    articulations
}
