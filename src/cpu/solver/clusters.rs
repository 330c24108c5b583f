//! Joins bodies into clusters, for the rescaling, for the impacts that land together, and by their welds.

use crate::cpu::sleep::sleep_islands::flood;

/// By slot: the lowest slot of its cluster, if it is a member of one.
pub fn clusters_of(members: &[bool], ties: impl Iterator<Item = [usize; 2]>) -> Vec<Option<usize>> {
    let mut neighbours = vec![Vec::new(); members.len()];
    for [one, other] in ties.filter(|pair| pair.iter().all(|&slot| members[slot])) {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let (mut clusters, mut is_seen) = (vec![None; members.len()], vec![false; members.len()]);
    for lowest in (0..members.len()).filter(|&slot| members[slot]) {
        flood(lowest, &neighbours, &mut is_seen).into_iter().for_each(|slot| clusters[slot] = Some(lowest));
    }
    clusters
}
