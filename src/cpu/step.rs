//! One step, whole.

use std::collections::{BTreeMap, HashSet};

use super::body::{Motion, Twist};
use super::bounds::{Bounds, Horizon};
use super::contacts::Manifold;
use super::joints::update_inertia;
use super::linkage::Linkage;
use super::mechanisms::{self, Linkages, Mechanism};
use super::rows::Constraint;
use super::{
    CpuWorld, brace, contacts, hits, hold_back, impacts, integrate, keep_out, pairs, rims, seams, sleep, sweeps,
    untangle, warm_start,
};
use crate::model::softness::Softness;
use crate::model::tuning::SWEEPS;
use crate::model::{JointId, News, Push, Result, Settings, StepPart, Tidings, status};

/// Each slot's bounds, or `None` if it takes no part, and the pairs whose bounds overlap.
type Candidates = (Vec<Option<Bounds>>, Vec<[usize; 2]>);

/// The joints that take part in a step.
struct Joined {
    /// Each one's number, and in a tree the side whose body hangs from it.
    joints: Vec<(usize, Option<usize>)>,
    mechanisms: Vec<Mechanism>,
}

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

    /// Also marks the bodies of the mechanisms.
    fn find_joined(&mut self, bounds: &[Option<Bounds>]) -> Joined {
        let takes_part = |slots: [usize; 2]| {
            slots.iter().all(|&slot| bounds[slot].is_some()) && slots.iter().any(|&slot| self.bodies[slot].is_dynamic())
        };
        let ties: Vec<_> =
            self.whole_joints().map(|(index, joint)| (index, joint.slots())).filter(|tie| takes_part(tie.1)).collect();
        let mechanisms = mechanisms::find(&ties, &self.bodies);
        let mut hung_from = vec![None; self.bodies.len()];
        self.bodies.iter_mut().for_each(|body| body.is_in_mechanism = false);
        for node in mechanisms.iter().flat_map(|mechanism| &mechanism.0) {
            (self.bodies[node.slot].is_in_mechanism, hung_from[node.slot]) = (true, node.joint);
        }
        let role = |(index, slots): (usize, [usize; 2])| {
            (index, slots.iter().position(|&slot| hung_from[slot] == Some(index)))
        };
        Joined { joints: ties.into_iter().map(role).collect(), mechanisms }
    }

    pub fn step(&mut self, settings: &Settings, pushes: &BTreeMap<u32, Push>, part: StepPart) -> Result<()> {
        let (horizon, softness) = (Horizon::of_step(settings), Softness::new(settings));
        let (bounds, pairs) = self.find_pairs(&horizon)?;
        let restless: Vec<_> = self.bodies.iter().map(sleep::is_restless).collect();
        self.wake_islands(&pairs, settings.sleep());
        warm_start::forget_departed(&mut self.history, &self.bodies);
        let mut manifolds = self.take_given_contacts().unwrap_or_else(|| self.find_manifolds(&pairs, &horizon));
        let mut joined = self.find_joined(&bounds);

        let mut motions: Vec<_> = self.bodies.iter().map(|body| Motion::new(body, horizon.gravity)).collect();
        let ties = manifolds.iter().map(|manifold| (manifold.bodies, manifold.supports(&self.bodies)));
        let swept = joined.joints.iter().filter(|joint| joint.1.is_none()).flat_map(|joint| &self.joints[joint.0]);
        for (slots, supports) in ties.chain(swept.map(|joint| (joint.slots(), [true; 2]))) {
            for (slot, is_support) in slots.into_iter().zip(supports).filter(|side| self.bodies[side.0].is_dynamic()) {
                motions[slot].contacts += 1;
                motions[slot].supports += u32::from(is_support);
            }
        }
        seams::smooth(&self.bodies, &motions, &mut manifolds, settings.time_step());
        manifolds.iter_mut().for_each(|manifold| manifold.follow_pair(&self.bodies, settings));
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
            self.substep(&mut constraints, &mut joined, &mut motions, settings, substep, &mut news);
        }
        news.sightings = self.sightings(&pairs, &constraints, &motions, &horizon);
        for contact in self.history.values().filter(|contact| warm_start::is_dormant(contact, &self.bodies)) {
            self.wall_maps.add_dormant(&self.bodies, contact, horizon.time);
        }

        keep_out::lift(&self.bodies, &constraints, &mut motions);
        let shares = hold_back::shares(&self.bodies, &bounds, &motions, are_joined, horizon.time);
        keep_out::lift_held(&self.bodies, &constraints, &mut motions, &shares);
        for (slot, body) in self.bodies.iter_mut().enumerate().filter(|(_, body)| !body.is_dormant) {
            integrate::commit(body, bounds[slot].is_some(), &motions[slot], settings.substeps());
            body.wrap();
            body.brace = motions[slot].brace;
            (body.marks, body.island, body.rest) = (0, 0, sleep::rest(body, &motions[slot], settings));
        }
        warm_start::remember(&mut self.history, &self.bodies, &constraints, softness.substep);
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
        integrate::accelerate(&self.bodies, motions, softness.substep);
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
        sweeps::gather(&self.bodies, constraints, &linkages, motions);
        if number == 0 {
            solve(&mut linkages, motions, false);
        }
        brace::update(&self.bodies, constraints, motions, &softness);
        if number == 0 {
            sweeps::gather(&self.bodies, constraints, &linkages, motions);
            news.overlap = untangle::lasting_overlap(constraints, motions, &softness) as f32;
            untangle::nudge(&self.bodies, constraints, motions, &softness);
        }
        let asks_for_hits = |slot: &usize| self.bodies[*slot].definition.hit_speed().is_some();
        for constraint in
            constraints.iter_mut().filter(|constraint| constraint.manifold.bodies.iter().any(asks_for_hits))
        {
            hits::watch(constraint, &self.bodies, motions, &softness, number == 0);
        }
        integrate::push(&self.bodies, motions, softness.substep);

        for _ in 0..SWEEPS {
            let threshold = settings.restitution_threshold().into();
            impacts::round(
                &self.bodies,
                constraints,
                (mechanisms, &linkages),
                motions,
                &mut self.wall_maps,
                softness.substep,
                threshold,
            );
        }
        sweeps::gather(&self.bodies, constraints, &linkages, motions);
        rims::follow(&self.bodies, constraints, motions, softness.substep);
        sweeps::set_biases(constraints, motions, &softness, number + 1 == settings.substeps());
        for index in 0..SWEEPS {
            sweeps::sweep(constraints, motions, &softness, index);
            let swept = linkages.values_mut().filter(|linkage| linkage.hanging.is_none());
            swept.for_each(|linkage| linkage.sweep(motions, &softness, index));
            if index + 1 == SWEEPS {
                self.wall_maps.add_substep(&self.bodies, constraints, motions);
            }
            sweeps::gather(&self.bodies, constraints, &linkages, motions);
            solve(&mut linkages, motions, index + 1 == SWEEPS);
        }
        integrate::advance(&self.bodies, motions, softness.substep);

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
        let ties = sleep::Ties {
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
