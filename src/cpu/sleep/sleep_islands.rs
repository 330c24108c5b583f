//! Joins slow bodies into islands, and puts those to sleep.

use super::islands::{is_moving, is_ready};
use crate::cpu::CpuWorld;
use crate::cpu::common::spatial::Twist;
use crate::cpu::solver::bodies::Motion;
use crate::model::status;
use crate::model::tuning::{PILE_BODIES, REST_TIME};

/// What binds bodies into islands in one step. All are slots.
pub struct Ties {
    pub contacts: Vec<[usize; 2]>,
    pub joints: Vec<[usize; 2]>,
    /// Those that a drive or a belt moves, which however slow are not to be stopped.
    pub driven: Vec<usize>,
    /// By slot: it is awake, and its step ends in another collision step. It counts for nothing in this one.
    pub is_absent: Vec<bool>,
}

/// The slots that can be reached from `start` and have not been seen before.
pub fn flood(start: usize, neighbours: &[Vec<usize>], is_seen: &mut [bool]) -> Vec<usize> {
    let (mut island, mut waiting) = (Vec::new(), vec![start]);
    while let Some(slot) = waiting.pop() {
        if !std::mem::replace(&mut is_seen[slot], true) {
            island.push(slot);
            waiting.extend(&neighbours[slot]);
        }
    }
    island
}

impl CpuWorld {
    /// An island sleeps when all of it is ready to. A pile in which nothing moves need not wait for its last idle
    /// bodies: only they, and those that touch them, stay awake. `restless` says who was so when the step began.
    pub fn sleep_islands(&mut self, ties: &Ties, restless: &[bool], motions: &[Motion], time_step: f64) {
        let count = self.bodies.len();
        let mut is_blocked: Vec<_> = self.bodies.iter().map(is_moving).collect();
        let (mut is_held, mut neighbours) = (vec![false; count], vec![Vec::new(); count]);
        let dynamic = |slot: &&usize| self.bodies[**slot].has_mass();
        ties.driven.iter().filter(dynamic).for_each(|&slot| is_blocked[slot] = true);
        // A joint cannot have one end asleep.
        ties.joints.iter().flatten().for_each(|&slot| is_held[slot] = true);
        for [own, other] in ties.contacts.iter().chain(&ties.joints).flat_map(|&[one, two]| [[one, two], [two, one]]) {
            let partner = &self.bodies[other];
            if ties.is_absent[own] || ties.is_absent[other] {
                continue;
            }
            if is_moving(partner) {
                is_blocked[own] |= partner.has_mass() || restless[other];
            } else if !is_moving(&self.bodies[own]) {
                neighbours[own].push(other);
                is_held[own] |= !is_ready(partner);
            }
        }
        // Sleepers have no contacts with each other, and stay in the island that they were in.
        for (slot, body) in self.bodies.iter().enumerate().filter(|(_, body)| body.status == status::ASLEEP) {
            neighbours[slot].push(body.island as usize - 1);
            neighbours[body.island as usize - 1].push(slot);
        }

        let mut is_seen = vec![false; count];
        for lowest in 0..count {
            let mut island = flood(lowest, &neighbours, &mut is_seen);
            island.retain(|&slot| !ties.is_absent[slot]);
            let is_settled = island.iter().all(|&slot| is_ready(&self.bodies[slot]));
            let may_sleep =
                !island.iter().any(|&slot| is_blocked[slot]) && (is_settled || island.len() >= PILE_BODIES as usize);
            for slot in island {
                let body = &mut self.bodies[slot];
                let sleeps = may_sleep && is_ready(body) && (is_settled || !is_held[slot]);
                body.island = if may_sleep { lowest as u32 + 1 } else { 0 };
                if sleeps && body.status != status::ASLEEP {
                    (body.status, body.velocity) = (status::ASLEEP, Twist::default());
                    body.rest.drift[0] = [0.0; 3];
                    body.rest.contacts = (motions[slot].parts(true) as u32).max(1);
                } else if body.status == status::ASLEEP && !sleeps {
                    // One that is only held stays ready, or else it would hold its own neighbours, and so on.
                    (body.status, body.rest.time) = (status::AWAKE, if may_sleep { REST_TIME } else { time_step });
                }
            }
        }
    }
}
