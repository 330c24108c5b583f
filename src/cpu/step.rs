//! One step, whole.

use std::collections::{BTreeMap, HashSet};

use super::body::{Motion, Twist};
use super::bounds::{Bounds, Horizon};
use super::contacts::Manifold;
use super::joints::{Linkage, update_inertia};
use super::rows::Constraint;
use super::{
    CpuWorld, brace, contacts, hold_back, impacts, integrate, keep_out, pairs, rims, seams, sleep, sweeps, untangle,
    warm_start,
};
use crate::model::softness::Softness;
use crate::model::tuning::SWEEPS;
use crate::model::{JointId, News, Push, Result, Settings, StepPart, status};

/// Each slot's bounds, or `None` if it takes no part, and the pairs whose bounds overlap.
type Candidates = (Vec<Option<Bounds>>, Vec<[usize; 2]>);

impl CpuWorld {
    pub(super) fn find_pairs(&self, horizon: &Horizon) -> Result<Candidates> {
        let bounds: Vec<_> = self.bodies.iter().map(|body| Bounds::new(body, horizon)).collect();
        pairs::find(&self.bodies, &bounds).map(|pairs| (bounds, pairs))
    }

    /// Whether a joint holds two slots, which then do not collide.
    pub(super) fn joined(&self) -> impl Fn(usize, usize) -> bool + use<> {
        let pairs: HashSet<_> = self.whole_joints().map(|(_, joint)| joint.slots()).collect();
        move |one, other| pairs.contains(&[one, other]) || pairs.contains(&[other, one])
    }

    pub(super) fn find_manifolds(&self, pairs: &[[usize; 2]], horizon: &Horizon) -> Vec<Manifold> {
        let are_joined = self.joined();
        let collides = |&&[one, other]: &&[usize; 2]| {
            pairs::may_collide(&self.bodies[one], &self.bodies[other]) && !are_joined(one, other)
        };
        pairs.iter().filter(collides).flat_map(|&pair| contacts::manifolds(&self.bodies, pair, horizon)).collect()
    }

    fn take_given_contacts(&mut self) -> Option<Vec<Manifold>> {
        let given = self.given_contacts.take()?;
        let manifolds = given.iter().filter_map(|contact| Manifold::from_traced(contact, &self.bodies));
        let is_awake = |Manifold { bodies: [one, other], .. }: &Manifold| {
            pairs::may_collide(&self.bodies[*one], &self.bodies[*other])
        };
        Some(manifolds.filter(is_awake).collect())
    }

    pub fn step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: StepPart) -> Result<()> {
        let (horizon, softness) = (Horizon::of_step(settings), Softness::new(settings));
        let (bounds, pairs) = self.find_pairs(&horizon)?;
        let restless: Vec<_> = self.bodies.iter().map(sleep::is_restless).collect();
        self.wake_islands(&pairs, settings.sleep());
        warm_start::forget_departed(&mut self.history, &self.bodies);
        let mut manifolds = self.take_given_contacts().unwrap_or_else(|| self.find_manifolds(&pairs, &horizon));
        let takes_part = |slots: [usize; 2]| {
            slots.iter().all(|&slot| bounds[slot].is_some()) && slots.iter().any(|&slot| self.bodies[slot].is_dynamic())
        };
        let (mut joints, joined): (Vec<_>, Vec<_>) = self
            .whole_joints()
            .map(|(index, joint)| (index, joint.slots()))
            .filter(|joint| takes_part(joint.1))
            .unzip();

        let mut motions: Vec<_> = self.bodies.iter().map(|body| Motion::new(body, horizon.gravity)).collect();
        let ties = manifolds.iter().map(|manifold| (manifold.bodies, manifold.supports(&self.bodies)));
        for (slots, supports) in ties.chain(joined.into_iter().map(|slots: [usize; 2]| (slots, [true; 2]))) {
            for (slot, is_support) in slots.into_iter().zip(supports).filter(|side| self.bodies[side.0].is_dynamic()) {
                motions[slot].contacts += 1;
                motions[slot].supports += u32::from(is_support);
            }
        }
        seams::smooth(&self.bodies, &motions, &mut manifolds);
        for (&slot, push) in pushes {
            let angular = push.torque + (push.point - self.bodies[slot as usize].position).cross(push.levered);
            motions[slot as usize].push = Twist { linear: push.force + push.levered, angular };
        }
        let mut constraints: Vec<_> =
            manifolds.into_iter().map(|manifold| Constraint::new(manifold, &self.bodies, &motions)).collect();
        warm_start::recall(&self.history, &self.bodies, &mut constraints, softness.substep);

        let are_joined = self.joined();
        let mut news = News {
            step: self.steps + 1,
            time_step: settings.time_step(),
            part,
            overlap_limit: settings.overlap_limit(),
            ..News::default()
        };
        for substep in 0..settings.substeps() {
            self.substep(&mut constraints, &mut joints, &mut motions, settings, substep, &mut news);
        }
        news.sightings = self.sightings(&pairs, &constraints, &horizon);
        self.news.push(news);

        keep_out::lift(&self.bodies, &constraints, &mut motions);
        let shares = hold_back::shares(&self.bodies, &bounds, &motions, are_joined, horizon.time);
        for (slot, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.is_dormant) {
            integrate::commit(body, bounds[slot].is_some(), &motions[slot], shares[slot], settings.substeps());
            body.brace = motions[slot].brace;
            (body.marks, body.island, body.rest) = (0, 0, sleep::rest(body, &motions[slot], settings));
        }
        warm_start::remember(&mut self.history, &self.bodies, &constraints, softness.substep);
        self.end_step(&constraints, &joints, &restless, &motions, settings.time_step());
        self.steps += u64::from(part.is_last());
        self.report.substeps = part.count * settings.substeps();
        Ok(())
    }

    /// Tells of the joints that break, and takes them out of `joints`.
    fn substep(
        &mut self,
        constraints: &mut [Constraint],
        joints: &mut Vec<usize>,
        motions: &mut [Motion],
        settings: &Settings,
        number: u32,
        news: &mut News,
    ) {
        let softness = Softness::new(settings);
        if !joints.is_empty() {
            update_inertia(
                joints.iter().filter_map(|&index| self.joints[index].as_ref()),
                &self.bodies,
                motions,
                softness.substep,
            );
            // A ball contact keeps the K of plain balls, as on the GPU. It is never too small.
            constraints
                .iter_mut()
                .filter(|constraint| constraint.manifold.bodies.iter().any(|&slot| motions[slot].rotation.is_some()))
                .filter(|constraint| !constraint.manifold.is_ball_contact(&self.bodies))
                .for_each(|constraint| constraint.couple(motions));
        }
        integrate::accelerate(&self.bodies, motions, softness.substep);
        let linkage =
            |&index: &usize| Some(Linkage::new(index, self.joints[index].as_ref()?, &self.bodies, motions, &softness));
        let mut linkages: Vec<_> = joints.iter().filter_map(linkage).collect();
        sweeps::gather(constraints, &linkages, motions);
        brace::update(&self.bodies, constraints, motions, &softness);
        if number == 0 {
            sweeps::gather(constraints, &linkages, motions);
            news.overlap = untangle::lasting_overlap(constraints, motions, &softness) as f32;
            untangle::nudge(&self.bodies, constraints, motions, &softness);
        }
        integrate::push(&self.bodies, motions, softness.substep);

        for _ in 0..SWEEPS {
            impacts::round(
                &self.bodies,
                constraints,
                motions,
                softness.substep,
                settings.restitution_threshold().into(),
            );
        }
        sweeps::gather(constraints, &linkages, motions);
        rims::follow(&self.bodies, constraints, motions, softness.substep);
        sweeps::set_biases(constraints, motions, &softness, number + 1 == settings.substeps());
        for index in 0..SWEEPS {
            sweeps::sweep(constraints, motions, &softness, index);
            for linkage in &mut linkages {
                self.joints[linkage.joint]
                    .iter()
                    .for_each(|joint| linkage.sweep(&joint.definition, motions, &softness, index));
            }
            sweeps::gather(constraints, &linkages, motions);
        }
        integrate::advance(&self.bodies, motions, softness.substep);

        constraints
            .iter_mut()
            .for_each(|constraint| constraint.delivered += constraint.total(&constraint.impulse)[0].linear);
        let broken = |linkage: &Linkage| {
            let joint = self.joints[linkage.joint].as_mut()?;
            let force = linkage.settle(joint, softness.substep)?;
            Some((JointId { slot: linkage.joint as u32, generation: joint.definition.generation }, force as f32))
        };
        news.breaks.extend(linkages.iter().filter_map(broken));
        joints.retain(|&index| self.joints[index].as_ref().is_some_and(|joint| !joint.state.is_broken));
    }

    fn end_step(
        &mut self,
        constraints: &[Constraint],
        joints: &[usize],
        restless: &[bool],
        motions: &[Motion],
        time_step: f64,
    ) {
        let joints = || joints.iter().filter_map(|&index| self.joints[index].as_ref());
        let ties = sleep::Ties {
            contacts: constraints.iter().map(|constraint| constraint.manifold.bodies).collect(),
            joints: joints().map(|joint| joint.slots()).collect(),
            driven: joints()
                .filter(|joint| !joint.definition.motor.contains(&0.0))
                .flat_map(|joint| joint.slots())
                .collect(),
        };
        self.sleep_islands(&ties, restless, motions, time_step);

        self.report.ball_contacts =
            constraints.iter().filter(|constraint| constraint.manifold.is_ball_contact(&self.bodies)).count() as u32;
        self.report.manifolds = constraints.len() as u32 - self.report.ball_contacts;
        self.report.set_aside = self.bodies.iter().filter(|body| body.status == status::SET_ASIDE).count() as u32;
        self.report.asleep = self.bodies.iter_mut().map(|body| u32::from(std::mem::take(&mut body.is_dormant))).sum();
    }
}
