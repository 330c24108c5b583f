//! Islands of bodies at rest fall asleep together, and wake together in the step that disturbs one of them.

use std::collections::BTreeSet;

use super::CpuWorld;
use super::body::{Body, Motion, Twist};
use super::pairs::may_collide;
use crate::model::softness::rest_speed;
use crate::model::tuning::{IDLE_SPEED, LONE_SHARE, PILE_BODIES, PILE_TOLERANCE, REST_TIME};
use crate::model::{Rest, Settings, Shape, status};

/// What binds bodies into islands in one step. All are slots.
pub struct Ties {
    pub contacts: Vec<[usize; 2]>,
    pub joints: Vec<[usize; 2]>,
    /// Those that a motor turns, which however slow are not to be stopped.
    pub driven: Vec<usize>,
}

/// Whether it moves or was edited, and so wakes the sleepers near it.
pub fn is_restless(body: &Body) -> bool {
    let is_driven = body.velocity.linear != glam::DVec3::ZERO || body.velocity.angular != glam::DVec3::ZERO;
    let moves = if body.has_mass() { is_moving(body) } else { is_driven };
    body.status == status::AWAKE && !body.definition.is_sensor && (body.marks != 0 || moves)
}

/// For a body that has just moved.
pub fn rest(body: &Body, motion: &Motion, settings: &Settings) -> Rest {
    if !settings.sleep() || !body.is_dynamic() || !body.takes_part() || body.marks != 0 {
        return Rest::default();
    }
    let (slow, speed) = (rest_speed(settings) * body.size().sqrt(), body.velocity.linear.length());
    let surface_speed = speed.max(body.velocity.angular.length() * body.measures.outer);
    // A ball that only spins takes up no new room.
    let stirring = if matches!(body.shape(), Shape::Sphere { .. }) { speed } else { surface_speed };
    let tolerance = if body.island != 0 && !is_moving(body) { PILE_TOLERANCE } else { 1.0 };
    if stirring >= tolerance * IDLE_SPEED * slow {
        return Rest::default();
    }
    // Under a load, the substeps can swing a little to and fro, and the body go nowhere.
    let moved = motion.moved.linear.length().max(motion.moved.angular.length() * body.measures.outer);
    let pace = if motion.rotation.is_some() { surface_speed } else { moved / settings.time_step() };
    // A body that touches nothing is at rest only if it is all but still.
    let share = [0.01, LONE_SHARE]
        .get((motion.contacts + motion.joints * u32::from(body.is_in_mechanism)) as usize)
        .unwrap_or(&1.0);
    if pace > share * slow {
        return Rest { activity: status::IDLE, ..Rest::default() };
    }
    Rest { activity: status::RESTING, time: (body.rest.time + settings.time_step()).min(REST_TIME), contacts: 0 }
}

/// True too for all that is not dynamic.
fn is_moving(body: &Body) -> bool {
    body.rest.activity == status::MOVING
}

fn is_ready(body: &Body) -> bool {
    body.rest.time >= REST_TIME
}

impl CpuWorld {
    /// Decides who sleeps through this step. `pairs` are all whose bounds overlap.
    pub(super) fn wake_islands(&mut self, pairs: &[[usize; 2]], may_sleep: bool) {
        let bodies = &self.bodies;
        let both_ways =
            |[one, other]: [usize; 2]| [[one, other], [other, one]].map(|pair| pair.map(|slot| &bodies[slot]));
        let near = pairs
            .iter()
            .copied()
            .flat_map(both_ways)
            .filter(|[body, other]| is_restless(other) && may_collide(body, other));
        // A record with no load is there only because somebody is watching, which must change nothing.
        let loaded = self.history.values().filter(|contact| contact.force != [0.0; 3]);
        let supports = loaded.map(|contact| contact.slots.map(|slot| &bodies[slot as usize]));
        let joined = self.whole_joints().flat_map(|(_, joint)| both_ways(joint.slots()));
        let disturbed = (near.chain(supports.filter(|[_, support]| support.marks != 0))).chain(
            joined.filter(|[_, other]| is_restless(other) || (other.is_dynamic() && other.status == status::AWAKE)),
        );
        let woken_alone = bodies.iter().filter(|body| is_moving(body));
        let woken: BTreeSet<_> = disturbed.map(|[body, _]| body).chain(woken_alone).map(|body| body.island).collect();
        for body in self.bodies.iter_mut().filter(|body| body.status == status::ASLEEP) {
            body.is_dormant = may_sleep && !woken.contains(&body.island);
            if !body.is_dormant {
                (body.status, body.rest) = (status::AWAKE, Rest::default());
            }
        }
    }

    /// An island sleeps when all of it is ready to. A pile in which nothing moves need not wait for its last idle bodies:
    /// only they, and those that touch them, stay awake. `restless` says who was so when the step began.
    pub(super) fn sleep_islands(&mut self, ties: &Ties, restless: &[bool], motions: &[Motion], time_step: f64) {
        let count = self.bodies.len();
        let mut is_blocked: Vec<_> = self.bodies.iter().map(is_moving).collect();
        let (mut is_held, mut neighbours) = (vec![false; count], vec![Vec::new(); count]);
        let dynamic = |slot: &&usize| self.bodies[**slot].has_mass();
        ties.driven.iter().filter(dynamic).for_each(|&slot| is_blocked[slot] = true);
        // A joint cannot have one end asleep.
        ties.joints.iter().flatten().for_each(|&slot| is_held[slot] = true);
        for [own, other] in ties.contacts.iter().chain(&ties.joints).flat_map(|&[one, two]| [[one, two], [two, one]]) {
            let partner = &self.bodies[other];
            if is_moving(partner) {
                is_blocked[own] |= partner.has_mass() || restless[other];
            } else if !is_moving(&self.bodies[own]) {
                neighbours[own].push(other);
                is_held[own] |= !is_ready(partner);
            }
        }
        // Sleepers have no contacts with each other, and stay in the island that they were in.
        for (slot, body) in self.bodies.iter().enumerate().filter(|(_, body)| body.is_dormant) {
            neighbours[slot].push(body.island as usize - 1);
            neighbours[body.island as usize - 1].push(slot);
        }

        let mut is_seen = vec![false; count];
        for lowest in 0..count {
            let island = flood(lowest, &neighbours, &mut is_seen);
            let is_settled = island.iter().all(|&slot| is_ready(&self.bodies[slot]));
            let may_sleep =
                !island.iter().any(|&slot| is_blocked[slot]) && (is_settled || island.len() >= PILE_BODIES as usize);
            for slot in island {
                let body = &mut self.bodies[slot];
                let sleeps = may_sleep && is_ready(body) && (is_settled || !is_held[slot]);
                body.island = if may_sleep { lowest as u32 + 1 } else { 0 };
                if sleeps && !body.is_dormant {
                    (body.status, body.velocity) = (status::ASLEEP, Twist::default());
                    body.rest.contacts = (motions[slot].parts(true) as u32).max(1);
                } else if body.is_dormant && !sleeps {
                    // One that is only held stays ready, or else it would hold its own neighbours, and so on.
                    (body.status, body.rest.time) = (status::AWAKE, if may_sleep { REST_TIME } else { time_step });
                }
            }
        }
    }
}

/// The slots that can be reached from `start` and have not been seen before.
fn flood(start: usize, neighbours: &[Vec<usize>], is_seen: &mut [bool]) -> Vec<usize> {
    let (mut island, mut waiting) = (Vec::new(), vec![start]);
    while let Some(slot) = waiting.pop() {
        if !std::mem::replace(&mut is_seen[slot], true) {
            island.push(slot);
            waiting.extend(&neighbours[slot]);
        }
    }
    island
}
