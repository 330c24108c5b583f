//! Islands of bodies at rest fall asleep together, and wake together in the step that disturbs one of them.

use std::collections::BTreeSet;

use super::CpuWorld;
use super::body::{Body, Motion, Twist};
use super::pairs::may_collide;
use crate::model::tuning::{IDLE_LOAD, IDLE_SPEED, JAMMED_CONTACTS, LONE_SHARE, REST_TIME, rest_speed};
use crate::model::{BodyKind, Settings, Shape, status};

/// Two slots that must sleep together, and the force between them, N.
pub type Tie = ([usize; 2], f64);

/// Whether it moves or was edited, and so wakes the sleepers near it.
pub fn is_restless(body: &Body) -> bool {
    let is_driven = body.velocity.linear != glam::DVec3::ZERO || body.velocity.angular != glam::DVec3::ZERO;
    let moves = if body.definition.kind == BodyKind::Dynamic { body.rest_time <= 0.0 } else { is_driven };
    body.status == status::AWAKE && !body.definition.is_sensor && (body.marks != 0 || moves)
}

/// How long a body that has just moved has been at rest; see `RawState`.
pub fn rest_time(body: &Body, motion: &Motion, settings: &Settings) -> f64 {
    if !settings.sleep() || !body.is_dynamic() || !body.takes_part() {
        return 0.0;
    }
    let (slow, speed) = (rest_speed(settings) * body.size().sqrt(), body.velocity.linear.length());
    // A body that touches nothing is at rest only if it is all but still.
    let share = [0.01, LONE_SHARE].get(motion.contacts as usize).unwrap_or(&1.0);
    if speed.max(body.velocity.angular.length() * body.measures.outer) > share * slow {
        return if is_ball(body) && speed < IDLE_SPEED * slow { -1.0 } else { 0.0 };
    }
    match body.rest_time.max(0.0) + settings.time_step() {
        time if time < REST_TIME => time,
        _ => REST_TIME * if motion.contacts >= JAMMED_CONTACTS { 2.0 } else { 1.0 },
    }
}

fn is_ball(body: &Body) -> bool {
    matches!(body.shape(), Shape::Sphere { .. })
}

fn is_jammed(body: &Body) -> bool {
    body.rest_time > REST_TIME
}

impl CpuWorld {
    /// Decides who sleeps through this step. `pairs` are all whose bounds overlap.
    pub(super) fn wake(&mut self, pairs: &[[usize; 2]], may_sleep: bool) {
        let bodies = &self.bodies;
        let both_ways =
            |[one, other]: [usize; 2]| [[one, other], [other, one]].map(|pair| pair.map(|slot| &bodies[slot]));
        let near = pairs.iter().copied().flat_map(both_ways).filter(|[body, other]| {
            is_restless(other) && may_collide(body, other) && !(is_jammed(body) && other.rest_time < 0.0)
        });
        let supports = self.history.values().map(|contact| contact.slots.map(|slot| &bodies[slot as usize]));
        let joined = self.whole_joints().flat_map(|(_, joint)| both_ways(joint.slots()));
        let disturbed = (near.chain(supports.filter(|[_, support]| support.marks != 0))).chain(
            joined.filter(|[_, other]| is_restless(other) || (other.is_dynamic() && other.status == status::AWAKE)),
        );
        let woken_alone = bodies.iter().filter(|body| body.status != status::ASLEEP);
        let woken: BTreeSet<_> = disturbed.map(|[body, _]| body).chain(woken_alone).map(|body| body.island).collect();
        for body in self.bodies.iter_mut().filter(|body| body.status == status::ASLEEP) {
            body.is_dormant = may_sleep && !woken.contains(&body.island);
            if !body.is_dormant {
                (body.status, body.rest_time) = (status::AWAKE, 0.0);
            }
        }
    }

    /// Puts to sleep each island that has been at rest for long enough. `blocked` are slots that must stay awake, and
    /// `restless` says who was so when the step began.
    pub(super) fn doze(&mut self, ties: &[Tie], mut blocked: Vec<usize>, restless: &[bool], gravity: f64) {
        let is_ready: Vec<_> =
            self.bodies.iter().map(|body| body.is_dynamic() && body.rest_time >= REST_TIME).collect();
        let mut neighbours = vec![Vec::new(); self.bodies.len()];
        let mut disturbed = Vec::new();
        for ([own, other], force) in
            ties.iter().flat_map(|&([one, two], force)| [([one, two], force), ([two, one], force)])
        {
            let (body, partner) = (&self.bodies[own], &self.bodies[other]);
            let is_spared = |jammed: &Body, ball: &Body| {
                is_jammed(jammed)
                    && is_ball(ball)
                    && ball.rest_time != 0.0
                    && force <= IDLE_LOAD * gravity * jammed.definition.mass()
            };
            if !body.is_dynamic() {
                continue;
            } else if partner.is_dormant {
                if (force > 0.0 || is_ready[own]) && !is_spared(partner, body) {
                    blocked.push(own);
                    disturbed.push(other);
                }
            } else if is_ready[own] && is_ready[other] {
                neighbours[own].push(other);
            } else if (partner.is_dynamic() && !is_spared(body, partner)) || (!partner.is_dynamic() && restless[other])
            {
                blocked.push(own);
            }
        }
        disturbed
            .into_iter()
            .for_each(|slot| (self.bodies[slot].status, self.bodies[slot].rest_time) = (status::AWAKE, 0.0));
        let mut is_seen = vec![false; self.bodies.len()];
        let mut flood = |mut island: Vec<usize>| {
            island.retain(|&slot| !std::mem::replace(&mut is_seen[slot], true));
            let mut next = 0;
            while let Some(&slot) = island.get(next) {
                island.extend(neighbours[slot].iter().filter(|&&other| !std::mem::replace(&mut is_seen[other], true)));
                next += 1;
            }
            island
        };
        flood(blocked);
        for lowest in (0..self.bodies.len()).filter(|&slot| is_ready[slot]) {
            for slot in flood(vec![lowest]) {
                let body = &mut self.bodies[slot];
                (body.status, body.island, body.velocity) = (status::ASLEEP, lowest as u32 + 1, Twist::default());
            }
        }
    }
}
