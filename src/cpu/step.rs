//! One step, whole.

use std::collections::BTreeMap;
use std::ops::Range;

use super::CpuWorld;
use super::body::Body;
use super::broadphase::aabbs::Aabb;
use super::broadphase::travel::Horizon;
use super::ccd::{mesh_clamping, motion_clamping};
use super::common::spatial::Twist;
use super::effort::{ask, jam, overlap, stretch};
use super::fields::flow;
use super::integrate::{finalize, forces, substep};
use super::joints::list::Joined;
use super::joints::prepare::{JointConstraint, JointConstraints};
use super::joints::reorient::update_inertia;
use super::narrowphase::internal_edges;
use super::reports::hits;
use super::sleep::{islands, sleep_islands};
use super::solver::bodies::Motion;
use super::solver::contacts::rows::Constraint;
use super::solver::contacts::{follow, iterate};
use super::solver::depenetration::correct;
use super::solver::impacts::{resolve, threshold};
use super::solver::warm_start::{forget, history, recall, remember};
use super::solver::{bearing, cohesion, gather, graph, rescale};
use crate::model::effort::Effort;
use crate::model::softness::Softness;
use crate::model::tuning::{ITERATIONS, MOST_IMPACT_TURNS};
use crate::model::{
    BodyKind, CollisionStep, JointId, MaterialPair, Outcome, Push, Result, Settings, StepEvents, status,
};

/// The islands that have one effort. They are solved together, as a world with that effort alone would be.
struct Level {
    settings: Settings,
    slots: Vec<usize>,
    constraints: Range<usize>,
    joined: Joined,
}

impl CpuWorld {
    /// Takes a step, or the part of one between two targets of a motion.
    pub fn step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: CollisionStep) -> Result<()> {
        if part.index == 0 {
            let pairs = self.foreseen_pairs(settings)?;
            self.wake_islands(&pairs.concat(), settings.sleep());
            self.grant(&pairs, settings);
            self.report.asleep = self.bodies.iter().filter(|body| body.is_pinned).count() as u32;
            let efforts = self.bodies.iter().filter(|body| body.is_dynamic() && body.takes_part());
            self.report.substeps = efforts.map(|body| body.effort.all_substeps()).fold(settings.substeps(), u32::max);
        }
        let count = self.bodies.iter().map(|body| body.effort.collision_steps).max().unwrap_or(1);
        let outcome = part.split(count).try_for_each(|part| self.collision_step(settings, pushes, part));
        self.bodies.iter_mut().for_each(|body| body.is_pinned = false);
        outcome
    }

    fn collision_step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: CollisionStep) -> Result<()> {
        for body in self.bodies.iter_mut().filter(|body| body.has_mass() && body.takes_part()) {
            body.is_pinned = body.status == status::ASLEEP || body.effort.collision_steps < part.fewest();
        }
        let horizon = Horizon::of_step(settings).cut(part.fewest());
        let (aabbs, pairs) = self.find_pairs(&horizon)?;
        let restless: Vec<_> = self.bodies.iter().map(islands::is_restless).collect();
        forget::forget_departed(&mut self.history, &self.bodies);
        let mut manifolds = self.take_given_contacts().unwrap_or_else(|| self.find_manifolds(&pairs, &horizon));
        let joined = self.find_joined(&aabbs);

        let mut motions: Vec<_> = self.bodies.iter().map(|body| Motion::new(body, horizon.gravity)).collect();
        let iterative = joined.joints.iter().filter(|joint| joint.1.is_none()).flat_map(|joint| &self.joints[joint.0]);
        graph::count_edges(&self.bodies, &manifolds, iterative.map(|joint| joint.slots()), &mut motions);
        internal_edges::smooth(&self.bodies, &motions, &mut manifolds, &horizon);
        manifolds.iter_mut().for_each(|manifold| manifold.mix_materials(&self.bodies, settings));
        if settings.pairs().iter().any(MaterialPair::is_cohesive) {
            cohesion::share_bonds(&self.bodies, &motions, &mut manifolds);
        }
        for (&slot, push) in pushes {
            let angular = push.torque + (push.point - self.bodies[slot as usize].position).cross(push.levered);
            motions[slot as usize].push = Twist { linear: push.force + push.levered, angular };
        }
        let mut constraints: Vec<_> =
            manifolds.into_iter().map(|manifold| Constraint::new(manifold, &self.bodies, &motions)).collect();

        let mut events =
            StepEvents { step: self.steps + 1, time_step: settings.time_step(), part, ..Default::default() };
        let (are_joined, start) = (self.joined(), motions.clone());
        let mut levels = self.levels(&mut constraints, joined, settings);
        let step = settings;
        for Level { settings, slots, constraints: range, joined } in &mut levels {
            let (constraints, mut solved) = (&mut constraints[range.clone()], start.clone());
            recall::recall(&self.history, &self.bodies, constraints, Softness::new(settings).substep);
            for substep in 0..settings.substeps() {
                self.substep(constraints, joined, &mut solved, settings, substep, &mut events);
            }
            for weldment in &joined.weldments {
                for (index, loads) in weldment.settle(&mut self.joints, &self.bodies, settings.time_step()) {
                    let id = self.joints[index]
                        .iter()
                        .map(|joint| JointId { slot: index as u32, generation: joint.definition.generation });
                    events.breaks.extend(id.map(|id| (id, loads.map(|load| load as f32))));
                }
            }
            overlap::measure(constraints, &mut solved, &Softness::new(settings), step);
            mesh_clamping::lift(&self.bodies, constraints, &mut solved);
            slots.iter().for_each(|&slot| motions[slot] = solved[slot].clone());
        }
        events.pair_reports = self.pair_reports(&pairs, &constraints, &motions, &horizon, part);
        self.history.retain(|_, contact| history::is_carried(contact, &self.bodies));
        for contact in self.history.values().filter(|_| part.index == 0) {
            self.wall_maps.add_sleeping(&self.bodies, contact, horizon.time);
        }

        let unclamped = motions.clone();
        for Level { settings, slots, constraints: range, .. } in &levels {
            let (mut clamped, time) = (unclamped.clone(), settings.time_step());
            let driven = self.bodies.iter().zip(&mut clamped).filter(|(body, _)| !body.has_mass());
            driven.for_each(|(body, motion)| motion.moved = body.velocity * time);
            let mut shares = vec![1.0; motions.len()];
            let found = motion_clamping::shares(slots, &self.bodies, &aabbs, &clamped, &are_joined, time);
            slots.iter().zip(found).for_each(|(&slot, share)| shares[slot] = share);
            mesh_clamping::lift_again(&self.bodies, &constraints[range.clone()], &mut clamped, &shares);
            slots.iter().for_each(|&slot| motions[slot].moved = clamped[slot].moved);
        }
        let bearings = bearing::bearings(&self.bodies, &constraints, &motions);
        for Level { settings, slots, constraints: range, .. } in &levels {
            for &slot in slots {
                jam::forgive(&mut motions[slot].strain, &bearings[slot]);
                motions[slot].strain.add_stretch();
                let (body, motion) = (&mut self.bodies[slot], &motions[slot]);
                let is_capped = body.effort.is_capped(step);
                if is_capped && motion.strain.lasting > settings.allowed_overlap().into() {
                    events.overlap = events.overlap.max(motion.strain.lasting as f32);
                }
                body.need = ask::ask(body, motion, &bearings[slot], [step, settings], part.index == 0);
                finalize::commit(body, aabbs[slot].is_some(), motion);
                body.wrap();
                body.rest = islands::rest(body, motion, settings);
                body.marks = if part.index == 0 { 0 } else { body.marks };
                body.island = if ends_step(body, part) { 0 } else { body.island };
            }
            remember::remember(
                &mut self.history,
                &self.bodies,
                &constraints[range.clone()],
                Softness::new(settings).substep,
            );
        }
        self.move_the_rest(&aabbs, settings.time_step(), part);
        self.end_step(&constraints, &levels, &restless, &motions, settings.time_step(), part);
        self.drain(&events.pair_reports);
        self.outcomes.push(Outcome::Step(events));
        self.steps += u64::from(part.is_last());
        Ok(())
    }

    /// Sorts the constraints by level.
    fn levels(&self, constraints: &mut [Constraint], mut joined: Joined, settings: &Settings) -> Vec<Level> {
        let effort_of = |slots: &[usize]| {
            slots.iter().map(|&slot| &self.bodies[slot]).find(|body| body.is_dynamic()).map(|body| body.effort)
        };
        let mut members = BTreeMap::<Effort, Vec<usize>>::new();
        for (slot, body) in self.bodies.iter().enumerate().filter(|(_, body)| body.is_dynamic() && body.takes_part()) {
            members.entry(body.effort).or_default().push(slot);
        }
        constraints.sort_by_cached_key(|constraint| effort_of(&constraint.manifold.bodies));
        let level = |(effort, slots): (Effort, Vec<usize>)| {
            let own = Some(effort);
            let start = constraints.partition_point(|constraint| effort_of(&constraint.manifold.bodies) < own);
            let end = constraints.partition_point(|constraint| effort_of(&constraint.manifold.bodies) <= own);
            let has_joint = |index: usize| self.joints[index].iter().any(|joint| effort_of(&joint.slots()) == own);
            let joined = Joined {
                joints: joined.joints.extract_if(.., |joint| has_joint(joint.0)).collect(),
                articulations: joined
                    .articulations
                    .extract_if(.., |tree| effort_of(&[tree.links[0].slot]) == own)
                    .collect(),
                weldments: joined
                    .weldments
                    .extract_if(.., |weldment| effort_of(&[weldment.members[0].slot]) == own)
                    .collect(),
            };
            Level { settings: effort.settings(settings), slots, constraints: start..end, joined }
        };
        members.into_iter().map(level).collect()
    }

    /// Ends a collision step for all that is not dynamic.
    fn move_the_rest(&mut self, aabbs: &[Option<Aabb>], time_step: f64, part: CollisionStep) {
        for (slot, body) in
            self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.has_mass() || !body.takes_part())
        {
            if body.definition.kind == BodyKind::Kinematic && body.takes_part() {
                let each = part.count / body.effort.collision_steps;
                if part.index.is_multiple_of(each) {
                    self.starts.insert(slot, body.pose_from(glam::DVec3::ZERO));
                }
                let time = time_step * f64::from(part.index % each + 1) / f64::from(part.count);
                finalize::drive(body, aabbs[slot].is_some(), self.starts[&slot], time);
                body.wrap();
            }
            if part.index == 0 {
                (body.marks, body.island, body.rest) = Default::default();
            }
        }
    }

    /// Tells of the joints that break, and takes them out of `joined`.
    fn substep(
        &mut self,
        constraints: &mut [Constraint],
        joined: &mut Joined,
        motions: &mut [Motion],
        settings: &Settings,
        number: u32,
        events: &mut StepEvents,
    ) {
        let softness = Softness::new(settings);
        update_inertia(joined.all().flat_map(|index| &self.joints[index]), &self.bodies, motions, softness.substep);
        let Joined { joints, articulations, weldments } = joined;
        let whole = || joints.iter().filter_map(|&role| Some((role, self.joints[role.0].as_ref()?)));
        substep::accelerate(&self.bodies, motions, softness.substep);
        let joint_constraint = |(role, joint): ((usize, _), _)| {
            (role.0, JointConstraint::new(role, joint, &self.bodies, motions, &softness))
        };
        let mut joint_constraints: JointConstraints = whole().map(joint_constraint).collect();
        articulations
            .iter()
            .for_each(|articulation| articulation.find_mobility(&self.bodies, &joint_constraints, motions));
        if number == 0 {
            articulations.iter().for_each(|articulation| articulation.note_drives(&self.joints, motions));
        }
        // A ball contact keeps the K of plain balls, as on the GPU. It is never too small.
        constraints
            .iter_mut()
            .filter(|constraint| constraint.manifold.bodies.iter().any(|&slot| motions[slot].rotation.is_some()))
            .filter(|constraint| !constraint.manifold.is_ball_contact(&self.bodies))
            .for_each(|constraint| constraint.couple(motions));

        let mut solve = |joint_constraints: &mut JointConstraints, motions: &mut [Motion], index: u32| {
            let is_last = index + 1 == ITERATIONS;
            weldments.iter_mut().for_each(|weldment| weldment.solve(&self.bodies, motions, softness.substep, index));
            articulations
                .iter()
                .for_each(|articulation| articulation.solve(&self.bodies, joint_constraints, motions, is_last));
        };
        gather::gather(&self.bodies, constraints, &joint_constraints, motions);
        if number == 0 {
            solve(&mut joint_constraints, motions, 0);
        }
        let joined = (&articulations[..], &joint_constraints);
        let is_scaled = rescale::rescale(&self.bodies, constraints, joined, motions, &softness, number == 0);
        gather::gather(&self.bodies, constraints, &joint_constraints, motions);
        for articulation in articulations.iter().filter(|tree| tree.links.iter().any(|link| is_scaled[link.slot])) {
            articulation.solve(&self.bodies, &mut joint_constraints, motions, false);
        }
        if number == 0 {
            correct::correct(&self.bodies, constraints, motions, &softness);
        }
        let asks_for_hits = |slot: &usize| self.bodies[*slot].definition.hit_speed().is_some();
        for constraint in
            constraints.iter_mut().filter(|constraint| constraint.manifold.bodies.iter().any(asks_for_hits))
        {
            hits::watch(constraint, &self.bodies, motions, &softness, number == 0);
        }
        flow::flow(&self.fields, &self.bodies, motions, settings, softness.substep);
        forces::push(&self.bodies, motions, softness.substep);

        if number == 0 {
            threshold::note_unrest(&self.bodies, motions, settings, softness.substep);
        }
        let joined = (&articulations[..], &joint_constraints);
        for _ in 0..=MOST_IMPACT_TURNS * (ITERATIONS - 1) {
            if !resolve::round(&self.bodies, constraints, joined, motions, &mut self.wall_maps, settings) {
                break;
            }
        }
        gather::gather(&self.bodies, constraints, &joint_constraints, motions);
        follow::follow(&self.bodies, constraints, motions, softness.substep);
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
            solve(&mut joint_constraints, motions, index);
        }
        substep::advance(&self.bodies, motions, softness.substep);

        constraints.iter_mut().for_each(|constraint| constraint.deliver(constraint.total(&constraint.impulse), false));
        let mut measured = Vec::new();
        if number + 1 == settings.substeps() {
            measured.extend(joint_constraints.values().filter(|joint_constraint| joint_constraint.hanging.is_none()));
        }
        let broken = |joint_constraint: &JointConstraint| {
            let joint = self.joints[joint_constraint.joint].as_mut()?;
            let loads = joint_constraint.settle(joint, &self.bodies, softness.substep)?.map(|load| load as f32);
            Some((JointId { slot: joint_constraint.joint as u32, generation: joint.definition.generation }, loads))
        };
        events.breaks.extend(joint_constraints.values().filter_map(broken));
        for joint_constraint in measured {
            for joint in self.joints[joint_constraint.joint].iter().filter(|joint| !joint.state.is_broken) {
                stretch::measure(joint_constraint, joint, &self.bodies, motions, &softness);
            }
        }
        joints.retain(|&(index, _)| self.joints[index].as_ref().is_some_and(|joint| !joint.state.is_broken));
    }

    fn end_step(
        &mut self,
        constraints: &[Constraint],
        levels: &[Level],
        restless: &[bool],
        motions: &[Motion],
        time_step: f64,
        part: CollisionStep,
    ) {
        let is_absent =
            |body: &Body| body.has_mass() && body.status == status::AWAKE && (body.is_pinned || !ends_step(body, part));
        let joints = || {
            levels
                .iter()
                .flat_map(|level| level.joined.all())
                .flat_map(|index| &self.joints[index])
                .filter(|joint| !joint.state.is_broken)
        };
        let under_way = joints().filter(|joint| joint.definition.is_motorised() || joint.is_creeping);
        let is_belt = |slot: &usize| self.bodies[*slot].definition.surface_velocity() != [0.0; 3];
        let pairs = constraints.iter().map(|constraint| constraint.manifold.bodies);
        let conveyed = pairs.filter(|slots| slots.iter().any(is_belt));
        let ties = sleep_islands::Ties {
            contacts: constraints.iter().map(|constraint| constraint.manifold.bodies).collect(),
            joints: joints().map(|joint| joint.slots()).collect(),
            driven: under_way.map(|joint| joint.slots()).chain(conveyed).flatten().collect(),
            is_absent: self.bodies.iter().map(is_absent).collect(),
        };
        self.sleep_islands(&ties, restless, motions, time_step);

        self.report.set_aside = self.bodies.iter().filter(|body| body.status == status::SET_ASIDE).count() as u32;
        if part.index == 0 {
            let balls = constraints.iter().filter(|constraint| constraint.manifold.is_ball_contact(&self.bodies));
            self.report.ball_contacts = balls.count() as u32;
            self.report.manifolds = constraints.len() as u32 - self.report.ball_contacts;
        }
    }
}

/// Whether the body's last collision step of the step is the one that it takes now.
fn ends_step(body: &Body, part: CollisionStep) -> bool {
    part.index + part.count / body.effort.collision_steps == part.count
}
