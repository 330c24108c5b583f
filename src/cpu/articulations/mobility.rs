//! The mobility that each of an articulation's bodies has for contacts and impacts.

use glam::DVec3;

use super::factor::Tree;
use super::solve::{Articulation, Link};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::joints::drives::Purpose;
use crate::cpu::joints::frame::Joint;
use crate::cpu::joints::prepare::JointConstraints;
use crate::cpu::solver::bodies::Motion;
use crate::model::JointKind;
use crate::model::tuning::*;

impl Articulation {
    /// What each body shows to its contacts, where `count` pushes come at once, of which a share meets its own inertia.
    ///
    /// The true mobility W of one body is that of the whole articulation, felt there. With N bodies pushed at once, N W
    /// is sure not to overshoot, and so is the body's own. Any mean of the two inertias is then safe too.
    fn mobilities(&self, tree: &Tree, motions: &[Motion], count: f64, own_share: f64) -> Vec<Spatial> {
        let link_mobility = |(link, mobility): (&Link, Spatial)| {
            let motion = &motions[link.slot];
            let (rotation, mass) = (motion.rotation.unwrap_or_default(), motion.inverse_mass.recip());
            let mut mean = Spatial::of(|impulse| mobility * impulse * (count / (1.0 - own_share)));
            for (axis, moment) in DVec3::AXES.map(|axis| rotation * axis).into_iter().zip(motion.moments.to_array()) {
                for (direction, inertia) in
                    [(Twist::along(axis), own_share * mass), (Twist::about(axis), own_share * moment)]
                {
                    mean = mean.less(mean * direction, inertia / (1.0 + inertia * direction.dot(mean * direction)));
                }
            }
            Spatial::of(|impulse| mean * impulse + motion.mobility(impulse) * LEAST_MOBILITY)
        };
        self.links.iter().zip(tree.mobilities()).map(link_mobility).collect()
    }

    /// At the start of a substep: what each body shows to lasting contacts, unless its own mass would do as well.
    pub fn find_mobility(&self, bodies: &[Body], joint_constraints: &JointConstraints, motions: &mut [Motion]) {
        let (count, mass) = (self.touched(motions) as f64, |link: &Link| motions[link.slot].inverse_mass.recip());
        let touched = self.links.iter().filter(|link| motions[link.slot].contacts > 0);
        let lightest = touched.map(mass).fold(f64::INFINITY, f64::min);
        let is_heavy = self.links.iter().map(mass).sum::<f64>() > 1.001 * count * (count + OWN_MASS_PARTS) * lightest;
        let is_worth_it =
            self.welded.map_or(count <= 1.0 || self.links[0].joint.is_some() || is_heavy, |welded| !welded.is_brittle);
        // Near a singular pose, an iterative joint would meet a mobility that the next substep no longer has.
        if count > 0.0 && !self.has_iterative_joints && is_worth_it {
            let tree = self.tree(bodies, joint_constraints, motions, Purpose::Contacts);
            let mobilities = self.mobilities(&tree, motions, count, (count - 1.0) / (count + OWN_MASS_PARTS));
            self.links
                .iter()
                .zip(mobilities)
                .for_each(|(link, link_mobility)| motions[link.slot].link_mobility = Some(Box::new(link_mobility)));
        }
    }

    /// Tells its links what drives it. A torque counts as a force at the link's radius of gyration.
    pub fn note_drives(&self, joints: &[Option<Joint>], motions: &mut [Motion]) {
        let of_link = |link: &Link| {
            let (joint, motion) = (&joints[link.joint?].as_ref()?.definition, &motions[link.slot]);
            let slides = matches!(joint.kind, JointKind::Slider | JointKind::Distance);
            let lever = if slides { 1.0 } else { (motion.moments.max_element() * motion.inverse_mass).sqrt() };
            Some(f64::from(joint.drives()[0]?.motor[1]) / lever)
        };
        let thrust = self.links.iter().filter_map(of_link).fold(0.0, f64::max);
        let mut joints = self.links.iter().filter_map(|link| Some(&joints[link.joint?].as_ref()?.definition));
        let is_slack = thrust == 0.0 && joints.all(|joint| joint.spring == [0.0; 2] && joint.force() == 0.0);
        for link in &self.links {
            let motion = &mut motions[link.slot];
            (motion.thrust, motion.is_slack) = (thrust, is_slack);
            motion.root = self.welded.is_none().then_some(self.links[0].slot);
        }
    }

    /// What these impulses on its links do to them, if whatever could give way is free.
    pub fn respond(
        &self,
        impulses: &[Twist],
        bodies: &[Body],
        joints: &JointConstraints,
        motions: &[Motion],
    ) -> Vec<Twist> {
        self.tree(bodies, joints, motions, Purpose::Contacts)
            .solve(impulses)
            .into_iter()
            .map(|[change, _]| change)
            .collect()
    }

    /// For a round of `impacts` in all: the tree that passes them on, and what each body shows to them.
    pub fn meet_impacts(
        &self,
        impacts: u32,
        bodies: &[Body],
        joint_constraints: &JointConstraints,
        motions: &[Motion],
    ) -> (Tree, Vec<Spatial>) {
        let tree = self.tree(bodies, joint_constraints, motions, Purpose::Impacts);
        let mobilities = self.mobilities(&tree, motions, impacts.into(), 0.0);
        (tree, mobilities)
    }
}
