//! One step, whole.

use std::collections::BTreeMap;

use super::CpuWorld;
use super::broadphase::travel::Horizon;
use super::ccd::{mesh_clamping, motion_clamping};
use super::common::spatial::Twist;
use super::integrate::{finalize, forces, substep};
use super::joints::list::Joined;
use super::joints::prepare::{JointConstraint, JointConstraints};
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
use crate::model::tuning::ITERATIONS;
use crate::model::{CollisionStep, JointId, Outcome, Push, Result, Settings, StepEvents, status};

impl CpuWorld {
    pub fn step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: CollisionStep) -> Result<()> {
        let (horizon, softness) = (Horizon::of_step(settings), Softness::new(settings));
        let (aabbs, pairs) = self.find_pairs(&horizon)?;
        let restless: Vec<_> = self.bodies.iter().map(islands::is_restless).collect();
        self.wake_islands(&pairs, settings.sleep());
        forget::forget_departed(&mut self.history, &self.bodies);
        let mut manifolds = self.take_given_contacts().unwrap_or_else(|| self.find_manifolds(&pairs, &horizon));
        let mut joined = self.find_joined(&aabbs);

        let mut motions: Vec<_> = self.bodies.iter().map(|body| Motion::new(body, horizon.gravity)).collect();
        let iterative = joined.joints.iter().filter(|joint| joint.1.is_none()).flat_map(|joint| &self.joints[joint.0]);
        graph::count_edges(&self.bodies, &manifolds, iterative.map(|joint| joint.slots()), &mut motions);
        internal_edges::smooth(&self.bodies, &motions, &mut manifolds, settings.time_step());
        manifolds.iter_mut().for_each(|manifold| manifold.mix_materials(&self.bodies, settings));
        for (&slot, push) in pushes {
            let angular = push.torque + (push.point - self.bodies[slot as usize].position).cross(push.levered);
            motions[slot as usize].push = Twist { linear: push.force + push.levered, angular };
        }
        let mut constraints: Vec<_> =
            manifolds.into_iter().map(|manifold| Constraint::new(manifold, &self.bodies, &motions)).collect();
        recall::recall(&self.history, &self.bodies, &mut constraints, softness.substep);

        let are_joined = self.joined();
        let mut events = StepEvents {
            step: self.steps + 1,
            time_step: settings.time_step(),
            part,
            overlap_limit: settings.overlap_limit(),
            ..StepEvents::default()
        };
        for substep in 0..settings.substeps() {
            self.substep(&mut constraints, &mut joined, &mut motions, settings, substep, &mut events);
        }
        events.pair_reports = self.pair_reports(&pairs, &constraints, &motions, &horizon);
        for contact in self.history.values().filter(|contact| history::is_sleeping(contact, &self.bodies)) {
            self.wall_maps.add_sleeping(&self.bodies, contact, horizon.time);
        }

        mesh_clamping::lift(&self.bodies, &constraints, &mut motions);
        let shares = motion_clamping::shares(&self.bodies, &aabbs, &motions, are_joined, horizon.time);
        mesh_clamping::lift_again(&self.bodies, &constraints, &mut motions, &shares);
        for (slot, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.is_sleeping) {
            finalize::commit(body, aabbs[slot].is_some(), &motions[slot], settings.substeps());
            body.wrap();
            body.brace = motions[slot].brace;
            (body.marks, body.island, body.rest) = (0, 0, islands::rest(body, &motions[slot], settings));
        }
        remember::remember(&mut self.history, &self.bodies, &constraints, softness.substep);
        self.end_step(&constraints, &joined, &restless, &motions, settings.time_step());
        self.drain(&events.pair_reports);
        self.outcomes.push(Outcome::Step(events));
        self.steps += u64::from(part.is_last());
        self.report.substeps = part.count * settings.substeps();
        Ok(())
    }

    /// Tells of the joints that break, and takes them out of `joined`.
    fn substep(
        &mut self,
        constraints: &mut [Constraint],
        Joined { joints, articulations }: &mut Joined,
        motions: &mut [Motion],
        settings: &Settings,
        number: u32,
        events: &mut StepEvents,
    ) {
        let softness = Softness::new(settings);
        let whole = || joints.iter().filter_map(|&role| Some((role, self.joints[role.0].as_ref()?)));
        update_inertia(whole().map(|joint| joint.1), &self.bodies, motions, softness.substep);
        substep::accelerate(&self.bodies, motions, softness.substep);
        let joint_constraint = |(role, joint): ((usize, _), _)| {
            (role.0, JointConstraint::new(role, joint, &self.bodies, motions, &softness))
        };
        let mut joint_constraints: JointConstraints = whole().map(joint_constraint).collect();
        articulations
            .iter()
            .for_each(|articulation| articulation.find_mobility(&self.bodies, &joint_constraints, motions));
        // A ball contact keeps the K of plain balls, as on the GPU. It is never too small.
        constraints
            .iter_mut()
            .filter(|constraint| constraint.manifold.bodies.iter().any(|&slot| motions[slot].rotation.is_some()))
            .filter(|constraint| !constraint.manifold.is_ball_contact(&self.bodies))
            .for_each(|constraint| constraint.couple(motions));

        let solve = |joint_constraints: &mut JointConstraints, motions: &mut [Motion], is_last: bool| {
            articulations
                .iter()
                .for_each(|articulation| articulation.solve(&self.bodies, joint_constraints, motions, is_last));
        };
        gather::gather(&self.bodies, constraints, &joint_constraints, motions);
        if number == 0 {
            solve(&mut joint_constraints, motions, false);
        }
        brace::update(&self.bodies, constraints, motions, &softness);
        if number == 0 {
            gather::gather(&self.bodies, constraints, &joint_constraints, motions);
            events.overlap = correct::lasting_overlap(constraints, motions, &softness) as f32;
            correct::correct(&self.bodies, constraints, motions, &softness);
        }
        let asks_for_hits = |slot: &usize| self.bodies[*slot].definition.hit_speed().is_some();
        for constraint in
            constraints.iter_mut().filter(|constraint| constraint.manifold.bodies.iter().any(asks_for_hits))
        {
            hits::watch(constraint, &self.bodies, motions, &softness, number == 0);
        }
        forces::push(&self.bodies, motions, softness.substep);

        for _ in 0..ITERATIONS {
            let threshold = settings.restitution_threshold().into();
            resolve::round(
                &self.bodies,
                constraints,
                (articulations, &joint_constraints),
                motions,
                &mut self.wall_maps,
                softness.substep,
                threshold,
            );
        }
        gather::gather(&self.bodies, constraints, &joint_constraints, motions);
        rims::follow(&self.bodies, constraints, motions, softness.substep);
        iterate::set_biases(constraints, motions, &softness, number + 1 == settings.substeps());
        for index in 0..ITERATIONS {
            iterate::iterate(constraints, motions, &softness, index);
            let iterative =
                joint_constraints.values_mut().filter(|joint_constraint| joint_constraint.hanging.is_none());
            iterative.for_each(|joint_constraint| joint_constraint.iterate(motions, &softness, index));
            if index + 1 == ITERATIONS {
                self.wall_maps.add_substep(&self.bodies, constraints, motions);
            }
            gather::gather(&self.bodies, constraints, &joint_constraints, motions);
            solve(&mut joint_constraints, motions, index + 1 == ITERATIONS);
        }
        substep::advance(&self.bodies, motions, softness.substep);

        constraints.iter_mut().for_each(|constraint| constraint.deliver(constraint.total(&constraint.impulse), false));
        let broken = |joint_constraint: &JointConstraint| {
            let joint = self.joints[joint_constraint.joint].as_mut()?;
            let loads = joint_constraint.settle(joint, softness.substep)?.map(|load| load as f32);
            Some((JointId { slot: joint_constraint.joint as u32, generation: joint.definition.generation }, loads))
        };
        events.breaks.extend(joint_constraints.values().filter_map(broken));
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
        self.report.asleep = self.bodies.iter_mut().map(|body| u32::from(std::mem::take(&mut body.is_sleeping))).sum();
    }
}
