//! Keeps joints that are coupled within what an articulation can solve.

use std::collections::BTreeSet;

use super::World;
use crate::model::tuning::{ARTICULATION_JOINTS, MOST_COUPLINGS};
use crate::model::{BodyKind, JointDefinition, JointId, Result, validate};

/// Lavapipe ends a thread's loops after so many solves of a joint: in a tree, and in a linkage.
const MOST_SOLVES: [usize; 2] = [4096, ARTICULATION_JOINTS as usize];

impl World {
    /// The joints that dynamic bodies connect to this one, or somewhat more than an articulation has, and how many those bodies are.
    fn joints_beside(&self, joint: &JointDefinition) -> (BTreeSet<JointId>, usize) {
        let (mut found, mut seen, mut open) = (BTreeSet::new(), BTreeSet::new(), joint.bodies.to_vec());
        while let Some(body) = open.pop().filter(|_| found.len() <= ARTICULATION_JOINTS as usize) {
            if self.definition(body).is_ok_and(|body| body.kind == BodyKind::Dynamic) && seen.insert(body) {
                for id in self.joints_of(body).filter(|&id| found.insert(id)) {
                    open.extend(self.joint_definition(id).into_iter().flat_map(|other| other.bodies));
                }
            }
        }
        (found, seen.len())
    }

    /// `own` is the joint's id, if it has one yet.
    pub(super) fn check_coupling(&self, joint: &JointDefinition, own: Option<JointId>) -> Result<()> {
        if joint.coupling().is_none() {
            return Ok(());
        }
        let refuse = |problem: String| Err(validate::invalid("coupling", problem));
        let (mut others, bodies) = self.joints_beside(joint);
        own.iter().for_each(|own| _ = others.remove(own));
        for &(leader, _) in joint.leaders() {
            if !self.joint_definition(leader)?.is_axial() || own == Some(leader) {
                return refuse("must have other hinges or sliders as its leaders".into());
            } else if !others.contains(&leader) {
                return refuse(
                    "needs dynamic bodies between it and each leader: hang them from a frame that a fixed joint holds"
                        .into(),
                );
            }
        }
        let is_coupled = |id: &&JointId| self.joint_definition(**id).is_ok_and(|other| other.coupling().is_some());
        let (joints, couplings) = (others.len() + 1, others.iter().filter(is_coupled).count() + 1);
        let most = (MOST_SOLVES[usize::from(joints > bodies)] / (couplings + 2)).min(ARTICULATION_JOINTS as usize);
        if couplings > MOST_COUPLINGS as usize {
            return refuse(format!("is one too many: connected joints can have {MOST_COUPLINGS}"));
        } else if joints > most {
            return refuse(format!("is one too many: with {couplings}, at most {most} joints can be connected"));
        }
        Ok(())
    }

    /// Tells the books and the back end of a joint that comes, or with -1 goes.
    pub(super) fn count_joint(&mut self, id: JointId, joint: &JointDefinition, change: i32) {
        self.backend.count_joint((id.slot, joint), change);
        for &(leader, _) in joint.leaders() {
            _ = if change > 0 { self.followers.insert((leader, id)) } else { self.followers.remove(&(leader, id)) };
        }
    }

    /// Ends the couplings of a leader that has gone, before another joint takes its slot.
    pub(super) fn release_followers(&mut self, leader: JointId) {
        let range = (leader, JointId::from_bits(0))..=(leader, JointId::from_bits(u64::MAX));
        for follower in self.followers.range(range).map(|entry| entry.1).collect::<Vec<_>>() {
            // Taking a coupling away is never refused.
            _ = self.modify_joint(follower, |joint| joint.with_coupling([], 0.0));
        }
    }
}
