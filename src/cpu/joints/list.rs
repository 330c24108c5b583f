//! The joints that take part in a step.

use std::collections::{HashMap, HashSet};

use super::frame::Joint;
use crate::cpu::CpuWorld;
use crate::cpu::articulations::grow;
use crate::cpu::articulations::solve::Articulation;
use crate::cpu::broadphase::aabbs::Aabb;

pub struct Joined {
    /// Each one's number, and in an articulation the side whose body hangs from it.
    pub joints: Vec<(usize, Option<usize>)>,
    pub articulations: Vec<Articulation>,
}

impl CpuWorld {
    pub(in crate::cpu) fn whole_joints(&self) -> impl Iterator<Item = (usize, &Joint)> {
        self.joints
            .iter()
            .enumerate()
            .filter_map(|(index, joint)| Some((index, joint.as_ref().filter(|joint| !joint.state.is_broken)?)))
    }

    /// Whether a joint holds two slots, which then do not collide.
    pub(in crate::cpu) fn joined(&self) -> impl Fn(usize, usize) -> bool + use<> {
        let pairs: HashSet<_> = self.whole_joints().map(|(_, joint)| joint.slots()).collect();
        move |one, other| pairs.contains(&[one, other]) || pairs.contains(&[other, one])
    }

    /// Also marks the bodies of the articulations.
    pub(in crate::cpu) fn find_joined(&mut self, aabbs: &[Option<Aabb>]) -> Joined {
        let takes_part = |slots: [usize; 2]| {
            slots.iter().all(|&slot| aabbs[slot].is_some()) && slots.iter().any(|&slot| self.bodies[slot].is_dynamic())
        };
        let ties: Vec<_> =
            self.whole_joints().map(|(index, joint)| (index, joint.slots())).filter(|tie| takes_part(tie.1)).collect();
        let articulations = grow::find(&ties, &self.bodies);
        self.bodies.iter_mut().for_each(|body| body.is_articulated = false);
        let mut hanging = HashMap::new();
        for link in articulations.iter().flat_map(Articulation::links_and_loops) {
            self.bodies[link.slot].is_articulated = true;
            hanging.extend(link.joint.map(|joint| (joint, link.slot)));
        }
        let role = |(index, slots): (usize, [usize; 2])| {
            (index, slots.iter().position(|slot| hanging.get(&index) == Some(slot)))
        };
        Joined { joints: ties.into_iter().map(role).collect(), articulations }
    }
}
