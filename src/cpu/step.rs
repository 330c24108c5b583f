//! One step, whole.

use std::collections::BTreeMap;

use super::CpuWorld;
use super::broadphase::travel::Horizon;
use super::ccd::{mesh_clamping, motion_clamping};
use super::common::spatial::Twist;
use super::integrate::{finalize, forces, substep};
use super::joints::list::Joined;
use super::joints::prepare::{Linkage, Linkages};
use super::joints::reorient::update_inertia;
use super::narrowphase::internal_edges;
use super::reports::hits;
use super::sleep::{islands, sleep_islands};
use super::solver::bodies::Motion;
use super::solver::bracing::brace;
use super::solver::contacts::rows::Constraint;
use super::solver::contacts::{iterate, rims};
use super::solver::depenetration::correct;
use super::solver::impacts::resolve;
use super::solver::warm_start::{forget, history, recall, remember};
use super::solver::{gather, graph};
use crate::model::softness::Softness;
use crate::model::tuning::SWEEPS;
use crate::model::{JointId, News, Push, Result, Settings, StepPart, Tidings, status};

impl CpuWorld {
    pub fn step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: StepPart) -> Result<()> {
        let (horizon, softness) = (Horizon::of_step(settings), Softness::new(settings));
        let (bounds, pairs) = self.find_pairs(&horizon)?;
        let restless: Vec<_> = self.bodies.iter().map(islands::is_restless).collect();
        self.wake_islands(&pairs, settings.sleep());
        forget::forget_departed(&mut self.history, &self.bodies);
        let mut manifolds = self.take_given_contacts().unwrap_or_else(|| self.find_manifolds(&pairs, &horizon));
        let mut joined = self.find_joined(&bounds);

        let mut motions: Vec<_> = self.bodies.iter().map(|body| Motion::new(body, horizon.gravity)).collect();
        let iterative = joined.joints.iter().filter(|joint| joint.1.is_none()).flat_map(|joint| &self.joints[joint.0]);
        graph::count_edges(&self.bodies, &manifolds, iterative.map(|joint| joint.slots()), &mut motions);
        internal_edges::smooth(&self.bodies, &motions, &mut manifolds, settings.time_step());
        manifolds.iter_mut().for_each(|manifold| manifold.follow_pair(&self.bodies, settings));
        for (&slot, push) in pushes {
            let angular = push.torque + (push.point - self.bodies[slot as usize].position).cross(push.levered);
            motions[slot as usize].push = Twist { linear: push.force + push.levered, angular };
        }
        let mut constraints: Vec<_> =
            manifolds.into_iter().map(|manifold| Constraint::new(manifold, &self.bodies, &motions)).collect();
        recall::recall(&self.history, &self.bodies, &mut constraints, softness.substep);

        let are_joined = self.joined();
        let mut news = News {
            step: self.steps + 1,
            time_step: settings.time_step(),
            part,
            overlap_limit: settings.overlap_limit(),
            ..News::default()
        };
        for substep in 0..settings.substeps() {
            self.substep(&mut constraints, &mut joined, &mut motions, settings, substep, &mut news);
        }
        news.sightings = self.sightings(&pairs, &constraints, &motions, &horizon);
        for contact in self.history.values().filter(|contact| history::is_dormant(contact, &self.bodies)) {
            self.wall_maps.add_dormant(&self.bodies, contact, horizon.time);
        }

        mesh_clamping::lift(&self.bodies, &constraints, &mut motions);
        let shares = motion_clamping::shares(&self.bodies, &bounds, &motions, are_joined, horizon.time);
        mesh_clamping::lift_held(&self.bodies, &constraints, &mut motions, &shares);
        for (slot, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.is_dormant) {
            finalize::commit(body, bounds[slot].is_some(), &motions[slot], settings.substeps());
            body.wrap();
            body.brace = motions[slot].brace;
            (body.marks, body.island, body.rest) = (0, 0, islands::rest(body, &motions[slot], settings));
        }
        remember::remember(&mut self.history, &self.bodies, &constraints, softness.substep);
        self.end_step(&constraints, &joined, &restless, &motions, settings.time_step());
        self.drain(&news.sightings);
        self.news.push(Tidings::Step(news));
        self.steps += u64::from(part.is_last());
        self.report.substeps = part.count * settings.substeps();
        Ok(())
    }

    /// Tells of the joints that break, and takes them out of `joined`.
    fn substep(
        &mut self,
        constraints: &mut [Constraint],
        Joined { joints, mechanisms }: &mut Joined,
        motions: &mut [Motion],
        settings: &Settings,
        number: u32,
        news: &mut News,
    ) {
        let softness = Softness::new(settings);
        let whole = || joints.iter().filter_map(|&role| Some((role, self.joints[role.0].as_ref()?)));
        update_inertia(whole().map(|joint| joint.1), &self.bodies, motions, softness.substep);
        substep::accelerate(&self.bodies, motions, softness.substep);
        let linkage =
            |(role, joint): ((usize, _), _)| (role.0, Linkage::new(role, joint, &self.bodies, motions, &softness));
        let mut linkages: Linkages = whole().map(linkage).collect();
        mechanisms.iter().for_each(|mechanism| mechanism.respond(&self.bodies, &linkages, motions));
        // A ball contact keeps the K of plain balls, as on the GPU. It is never too small.
        constraints
            .iter_mut()
            .filter(|constraint| constraint.manifold.bodies.iter().any(|&slot| motions[slot].rotation.is_some()))
            .filter(|constraint| !constraint.manifold.is_ball_contact(&self.bodies))
            .for_each(|constraint| constraint.couple(motions));

        let solve = |linkages: &mut Linkages, motions: &mut [Motion], is_last: bool| {
            mechanisms.iter().for_each(|mechanism| mechanism.solve(&self.bodies, linkages, motions, is_last));
        };
        gather::gather(&self.bodies, constraints, &linkages, motions);
        if number == 0 {
            solve(&mut linkages, motions, false);
        }
        brace::update(&self.bodies, constraints, motions, &softness);
        if number == 0 {
            gather::gather(&self.bodies, constraints, &linkages, motions);
            news.overlap = correct::lasting_overlap(constraints, motions, &softness) as f32;
            correct::nudge(&self.bodies, constraints, motions, &softness);
        }
        let asks_for_hits = |slot: &usize| self.bodies[*slot].definition.hit_speed().is_some();
        for constraint in
            constraints.iter_mut().filter(|constraint| constraint.manifold.bodies.iter().any(asks_for_hits))
        {
            hits::watch(constraint, &self.bodies, motions, &softness, number == 0);
        }
        forces::push(&self.bodies, motions, softness.substep);

        for _ in 0..SWEEPS {
            let threshold = settings.restitution_threshold().into();
            resolve::round(
                &self.bodies,
                constraints,
                (mechanisms, &linkages),
                motions,
                &mut self.wall_maps,
                softness.substep,
                threshold,
            );
        }
        gather::gather(&self.bodies, constraints, &linkages, motions);
        rims::follow(&self.bodies, constraints, motions, softness.substep);
        iterate::set_biases(constraints, motions, &softness, number + 1 == settings.substeps());
        for index in 0..SWEEPS {
            iterate::sweep(constraints, motions, &softness, index);
            let swept = linkages.values_mut().filter(|linkage| linkage.hanging.is_none());
            swept.for_each(|linkage| linkage.sweep(motions, &softness, index));
            if index + 1 == SWEEPS {
                self.wall_maps.add_substep(&self.bodies, constraints, motions);
            }
            gather::gather(&self.bodies, constraints, &linkages, motions);
            solve(&mut linkages, motions, index + 1 == SWEEPS);
        }
        substep::advance(&self.bodies, motions, softness.substep);

        constraints.iter_mut().for_each(|constraint| constraint.deliver(constraint.total(&constraint.impulse), false));
        let broken = |linkage: &Linkage| {
            let joint = self.joints[linkage.joint].as_mut()?;
            let loads = linkage.settle(joint, softness.substep)?.map(|load| load as f32);
            Some((JointId { slot: linkage.joint as u32, generation: joint.definition.generation }, loads))
        };
        news.breaks.extend(linkages.values().filter_map(broken));
        joints.retain(|&(index, _)| self.joints[index].as_ref().is_some_and(|joint| !joint.state.is_broken));
    }

    fn end_step(
        &mut self,
        constraints: &[Constraint],
        joined: &Joined,
        restless: &[bool],
        motions: &[Motion],
        time_step: f64,
    ) {
        let joints = || joined.joints.iter().filter_map(|&(index, _)| self.joints[index].as_ref());
        let ties = sleep_islands::Ties {
            contacts: constraints.iter().map(|constraint| constraint.manifold.bodies).collect(),
            joints: joints().map(|joint| joint.slots()).collect(),
            driven: joints().filter(|joint| joint.definition.is_motorised()).flat_map(|joint| joint.slots()).collect(),
        };
        self.sleep_islands(&ties, restless, motions, time_step);

        self.report.ball_contacts =
            constraints.iter().filter(|constraint| constraint.manifold.is_ball_contact(&self.bodies)).count() as u32;
        self.report.manifolds = constraints.len() as u32 - self.report.ball_contacts;
        self.report.set_aside = self.bodies.iter().filter(|body| body.status == status::SET_ASIDE).count() as u32;
        self.report.asleep = self.bodies.iter_mut().map(|body| u32::from(std::mem::take(&mut body.is_dormant))).sum();
    }
}
