//! Which bodies are welded together. A *weld* is a fixed joint that is closed.

use std::collections::BTreeMap;

use super::solve::Weldment;
use crate::cpu::CpuWorld;
use crate::cpu::articulations::grow::Tie;
use crate::cpu::body::Body;
use crate::cpu::joints::frame::Joint;
use crate::cpu::solver::clusters::clusters_of;
use crate::model::tuning::WELD_PLAY;
use crate::model::{BodyKind, JointKind};

/// A body that is locked cannot turn with the others. Across periodic sides, they would have no one place.
pub fn is_weld(joint: &Joint, bodies: &[Body]) -> bool {
    let [first, second] = joint.slots().map(|slot| &bodies[slot]);
    let is_free = |body: &Body| body.takes_part() && body.definition.lock_rotation() == [false; 3];
    if joint.definition.kind != JointKind::Fixed
        || !is_free(first)
        || !is_free(second)
        || first.space.periods.are_some()
    {
        return false;
    }
    let error =
        joint.frame([first.rotation, second.rotation], first.position - second.position, &first.space.periods).error;
    let sizes = [first, second].into_iter().filter(|body| body.is_dynamic()).map(Body::size);
    sizes
        .reduce(f64::min)
        .is_some_and(|size| error.linear.length() <= 2.0 * WELD_PLAY * size && error.angular.length() <= WELD_PLAY)
}

impl CpuWorld {
    /// By slot: for a dynamic body that has a weld, the lowest slot that welds join it to.
    pub(in crate::cpu) fn welded_roots(&self) -> Vec<Option<usize>> {
        let welds = self.whole_joints().filter(|(_, joint)| is_weld(joint, &self.bodies));
        let welds: Vec<_> = welds.map(|(_, joint)| joint.slots()).collect();
        let mut is_welded = vec![false; self.bodies.len()];
        welds.iter().flatten().for_each(|&slot| is_welded[slot] = self.bodies[slot].is_dynamic());
        clusters_of(&is_welded, welds.into_iter())
    }

    /// `roots` are as `welded_roots` gives them, but for the bodies of articulations.
    pub(in crate::cpu) fn form_weldments(&self, ties: &[Tie], roots: &[Option<usize>]) -> Vec<Weldment> {
        let mut members = BTreeMap::<usize, Vec<usize>>::new();
        roots
            .iter()
            .enumerate()
            .filter_map(|(slot, root)| Some((slot, (*root)?)))
            .for_each(|(slot, root)| members.entry(root).or_default().push(slot));
        let mut attached = BTreeMap::<usize, Vec<Tie>>::new();
        for &tie in ties {
            let [one, other] = tie.1.map(|slot| roots[slot]);
            one.into_iter()
                .chain(other.filter(|_| other != one))
                .for_each(|root| attached.entry(root).or_default().push(tie));
        }
        let weldment = |(slots, ties): (Vec<usize>, Vec<Tie>)| {
            let joint = |index: usize| self.joints[index].as_ref();
            let holder_of = |&(index, slots): &Tie| {
                slots.into_iter().find(|&slot| {
                    !self.bodies[slot].is_dynamic() && joint(index).is_some_and(|joint| is_weld(joint, &self.bodies))
                })
            };
            let holder = ties.iter().find_map(holder_of);
            let is_static = |slot: usize| self.bodies[slot].definition.kind == BodyKind::Static;
            // A weld to something that may move otherwise than the holder is iterative.
            let is_within = |tie: &&Tie| match (holder_of(tie), holder) {
                (Some(own), Some(holder)) => own == holder || (is_static(own) && is_static(holder)),
                _ => {
                    roots[tie.1[0]] == roots[tie.1[1]]
                        && joint(tie.0).is_some_and(|joint| joint.definition.kind == JointKind::Fixed)
                }
            };
            let welds: Vec<_> = ties.iter().filter(is_within).filter_map(|tie| Some((tie.0, joint(tie.0)?))).collect();
            Weldment::new(&slots, &welds, holder, welds.len() < ties.len(), &self.bodies)
        };
        members.into_values().zip(attached.into_values()).map(weldment).collect()
    }
}
