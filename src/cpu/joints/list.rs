//! The joints that take part in a step.

use std::collections::{HashMap, HashSet};

use super::frame::Joint;
use crate::cpu::CpuWorld;
use crate::cpu::articulations::grow;
use crate::cpu::articulations::solve::Articulation;
use crate::cpu::broadphase::aabbs::Aabb;
use crate::cpu::weldments::form::is_weld;
use crate::cpu::weldments::solve::Weldment;

pub struct Joined {
    /// Each one's number, and in an articulation the side whose body hangs from it.
    pub joints: Vec<(usize, Option<usize>)>,
    /// Among them is one for each weldment, by which that meets contacts and impacts.
    pub articulations: Vec<Articulation>,
    /// Their welds are not among `joints`.
    pub weldments: Vec<Weldment>,
}

impl Joined {
    /// The numbers of its joints and its welds.
    pub fn all(&self) -> impl Iterator<Item = usize> {
        let welds = self.weldments.iter().flat_map(|weldment| &weldment.welds).map(|weld| weld.joint);
        self.joints.iter().map(|joint| joint.0).chain(welds)
    }
}

impl CpuWorld {
    pub(in crate::cpu) fn whole_joints(&self) -> impl Iterator<Item = (usize, &Joint)> {
        self.joints
            .iter()
            .enumerate()
            .filter_map(|(index, joint)| Some((index, joint.as_ref().filter(|joint| !joint.state.is_broken)?)))
    }

    /// Whether a joint holds two slots, they are welded together, or they exclude each other. They then do not collide.
    pub(in crate::cpu) fn joined(&self) -> impl Fn(usize, usize) -> bool + use<> {
        let pairs: HashSet<_> = self.whole_joints().map(|(_, joint)| joint.slots()).collect();
        let roots = self.welded_roots();
        let exclusions: Vec<_> = self.bodies.iter().map(|body| body.definition.exclusions()).collect();
        move |one, other| {
            let [(assembly, member, excluded), (same, other_member, other_excluded)] =
                [one, other].map(|slot| exclusions[slot]);
            (assembly != 0 && assembly == same && (excluded >> other_member | other_excluded >> member) & 1 != 0)
                || (roots[one].is_some() && roots[one] == roots[other])
                || pairs.contains(&[one, other])
                || pairs.contains(&[other, one])
        }
    }

    /// Also marks the bodies of the articulations, and starts the armatures.
    pub(in crate::cpu) fn find_joined(&mut self, aabbs: &[Option<Aabb>]) -> Joined {
        self.joints.iter_mut().flatten().for_each(|joint| joint.take_up_launch(&self.bodies));
        let takes_part = |slots: [usize; 2]| {
            slots.iter().all(|&slot| aabbs[slot].is_some()) && slots.iter().any(|&slot| self.bodies[slot].is_dynamic())
        };
        let ties: Vec<_> =
            self.whole_joints().map(|(index, joint)| (index, joint.slots())).filter(|tie| takes_part(tie.1)).collect();
        let mut roots = self.welded_roots();
        let welds =
            self.whole_joints().filter(|(_, joint)| is_weld(joint, &self.bodies)).map(|(index, _)| index).collect();
        let mut articulations = grow::find(&ties, &self.bodies, &welds, &roots);
        articulations.iter().flat_map(|articulation| &articulation.links).for_each(|link| roots[link.slot] = None);
        let weldments = self.form_weldments(&ties, &roots);
        articulations.extend(weldments.iter().map(Articulation::of_weldment));
        for (body, root) in self.bodies.iter_mut().zip(roots) {
            (body.is_articulated, body.is_welded) = (false, root.is_some());
        }
        let mut hanging = HashMap::new();
        for link in articulations.iter().flat_map(Articulation::links_and_loops) {
            self.bodies[link.slot].is_articulated = true;
            hanging.extend(link.joint.map(|joint| (joint, link.slot)));
        }
        let role = |(index, slots): (usize, [usize; 2])| {
            (index, slots.iter().position(|slot| hanging.get(&index) == Some(slot)))
        };
        let welded: HashSet<_> = weldments.iter().flat_map(|weldment| &weldment.welds).map(|weld| weld.joint).collect();
        Joined {
            joints: ties.into_iter().filter(|tie| !welded.contains(&tie.0)).map(role).collect(),
            articulations,
            weldments,
        }
    }
}
