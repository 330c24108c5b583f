//! Gives each island the most that any of its bodies asks for.

use super::ask::rate_for_stack;
use super::springs::for_springs;
use super::tie::own_collision_steps;
use crate::cpu::CpuWorld;
use crate::cpu::body::Body;
use crate::cpu::broadphase::pairs::may_collide;
use crate::cpu::broadphase::travel::Horizon;
use crate::cpu::sleep::sleep_islands::flood;
use crate::model::effort::{Effort, Need, rung_above, substeps_on};
use crate::model::softness::{Softness, blow_scale, bond_scale};
use crate::model::tuning::{COUNTED_BODIES, CROWD, EFFORT_MARGIN, LEVERAGE, OVERLAP_AIM};
use crate::model::{Settings, Shape};

/// The collision steps in which it would travel no further than its length.
fn to_be_slow(body: &Body, horizon: &Horizon) -> u32 {
    let reach = 2.0 * body.measures.outer / horizon.time;
    let fall = body.gravity(horizon.gravity).length() * horizon.time / reach;
    let count = (body.velocity.linear.length() / reach).max(fall.sqrt()).min(Settings::MAX_SUBSTEPS.into());
    if body.is_dynamic() { (count.ceil() as u32).next_power_of_two() } else { 1 }
}

/// Its ask, unless the `drive` of its whole island, of `count` bodies, could not call for as many. A body or a stack that
/// is jammed between two which cannot give way would otherwise ask for ever more.
fn justified(body: &Body, drive: f64, count: f64, settings: &Settings) -> u32 {
    let softness = Softness::new(settings);
    let depth = LEVERAGE * drive / body.definition.mass() * softness.substep * softness.compliance / softness.recovery;
    let mut most = f64::from(settings.substeps())
        * (0.5 * depth / (body.size() * OVERLAP_AIM * f64::from(settings.allowed_overlap()))).sqrt();
    if body.need.causes & Need::TALL != 0 {
        let gravity = f64::from(body.definition.gravity_scale()).abs() * settings.gravity_strength();
        let storeys = (drive / (body.definition.mass() * gravity.max(1e-30))).clamp(count, 1e9);
        let rate = rate_for_stack(storeys, gravity, body.half_extents().max_element(), body.size());
        most = most.max(EFFORT_MARGIN * settings.time_step() * rate);
    }
    if body.need.causes != 0 { body.need.substeps.min(most.ceil() as u32) } else { body.need.substeps }
}

/// How far a blow is beyond what the least substeps bear, if the heavier of two bodies would crush the lighter. One that is
/// only run into is squeezed by nothing.
fn blow_excess([one, other]: [&Body; 2], settings: &Settings) -> f64 {
    let is_first_heavier = (one.definition.mass(), other.id.slot) > (other.definition.mass(), one.id.slot);
    let [heavy, light] = if is_first_heavier { [one, other] } else { [other, one] };
    let speed = heavy.velocity.linear.length().min(heavy.velocity.linear.distance(light.velocity.linear));
    let crush = speed * heavy.definition.mass() / (light.definition.mass() * light.size());
    if heavy.has_mass() { crush * blow_scale(settings) } else { 0.0 }
}

/// The same for their bond, which must not stretch so far that it breaks before its time.
fn bond_excess(pair: [&Body; 2], settings: &Settings) -> f64 {
    let Some(law) = settings.pair_for(pair.map(|body| &body.definition)) else { return 0.0 };
    let [one, other] = pair.map(Body::size);
    let are_balls = pair.iter().all(|body| matches!(body.shape(), Shape::Sphere { .. }));
    let radius_share = if are_balls { one.max(other) / (one + other) } else { 1.0 };
    let inverse_masses: f64 = pair.iter().map(|body| body.definition.mass().recip()).sum();
    law.pull_off() * radius_share * inverse_masses * bond_scale(settings)
}

/// The substeps that two bodies will need if they meet, before any overlap shows it.
fn for_meeting(pair: [&Body; 2], settings: &Settings) -> u32 {
    let excess = blow_excess(pair, settings).max(bond_excess(pair, settings));
    let substeps = (f64::from(settings.substeps()) * excess.sqrt()).ceil().min(Settings::MAX_SUBSTEPS.into());
    if excess > 1.0 { substeps_on(rung_above(substeps as u32)) } else { 0 }
}

impl CpuWorld {
    /// By slot, those of the last step.
    #[cfg(feature = "viewer")]
    pub fn substeps(&self) -> impl Iterator<Item = u32> {
        self.bodies.iter().map(|body| body.effort.all_substeps())
    }

    /// An island is the bodies that are joined, or may meet. `pairs` are as `foreseen_pairs` gives them.
    pub(in crate::cpu) fn grant(&mut self, pairs: &[Vec<[usize; 2]>], settings: &Settings) {
        let (bodies, horizon) = (&self.bodies, Horizon::of_step(settings));
        let meet = |&[one, other]: &[usize; 2]| may_collide(&bodies[one], &bodies[other]);
        let both_ways = |[one, other]: [usize; 2]| [[one, other], [other, one]];
        let joints = self.whole_joints().map(|(_, joint)| joint.slots());
        let joints = joints.filter(|slots| slots.iter().all(|&slot| bodies[slot].takes_part()));
        let mut neighbours = vec![Vec::new(); bodies.len()];
        let mut collision_steps: Vec<_> = bodies.iter().map(|body| own_collision_steps(body, settings)).collect();
        for [own, other] in pairs.iter().flatten().copied().filter(meet).chain(joints).flat_map(both_ways) {
            match (bodies[own].has_mass(), bodies[other].has_mass()) {
                (true, true) => neighbours[own].push(other),
                (true, false) => collision_steps[own] = collision_steps[own].max(collision_steps[other]),
                (false, _) => {}
            }
        }
        let mut for_meetings = vec![0; bodies.len()];
        for pair in pairs.iter().flatten().copied().filter(meet) {
            let substeps = for_meeting(pair.map(|slot| &bodies[slot]), settings);
            for slot in pair.into_iter().filter(|&slot| bodies[slot].has_mass()) {
                for_meetings[slot] = for_meetings[slot].max(substeps);
            }
        }
        for (_, joint) in
            self.whole_joints().filter(|(_, joint)| joint.slots().iter().all(|&slot| bodies[slot].takes_part()))
        {
            let substeps = for_springs(joint, bodies, settings);
            for slot in
                joint.slots().into_iter().filter(|&slot| bodies[slot].is_dynamic() && substeps > settings.substeps())
            {
                for_meetings[slot] = for_meetings[slot].max(substeps_on(rung_above(substeps)));
            }
        }
        let slow: Vec<_> = bodies.iter().map(|body| to_be_slow(body, &horizon)).collect();
        let mut company = vec![0; bodies.len()];
        for pair in pairs[0].iter().copied().filter(meet).filter(|pair| pair.iter().all(|&slot| slow[slot] > 1)) {
            pair.into_iter().for_each(|slot| company[slot] += 1);
        }

        let mut is_seen = vec![false; self.bodies.len()];
        for lowest in 0..self.bodies.len() {
            let island = flood(lowest, &neighbours, &mut is_seen);
            let members = || island.iter().map(|&slot| &self.bodies[slot]);
            let count = island.len().min(COUNTED_BODIES as usize) as f64;
            let drive = members().map(|body| body.need.drive).fold(0.0, f64::max) * count;
            let substeps = members()
                .map(|body| justified(body, drive, count, settings))
                .chain(island.iter().map(|&slot| for_meetings[slot]))
                .max()
                .unwrap_or(0);
            let most = island.iter().map(|&slot| collision_steps[slot]).max().unwrap_or(1);
            for slot in island {
                let body = &mut self.bodies[slot];
                body.effort = match body.is_pinned {
                    true => Effort::least(settings),
                    false => Effort::meeting(settings, most, substeps),
                };
                if body.is_dynamic() {
                    let kept = if company[slot] >= CROWD { u32::MAX } else { body.need.collision_steps / 2 };
                    body.need.collision_steps = slow[slot].min(kept);
                }
            }
        }
    }
}
