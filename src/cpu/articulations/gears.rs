//! Solves an articulation's couplings exactly. Their rates are linear in their impulses, so one solve with none and one with a
//! unit on each give the matrix.

use super::solve::{Articulation, motion_of};
use crate::cpu::body::Body;
use crate::cpu::common::spatial::Twist;
use crate::cpu::joints::iterate::eliminate;
use crate::cpu::joints::prepare::JointConstraints;
use crate::cpu::solver::bodies::Motion;
use crate::model::tuning::{COUPLING_PLAY, MOST_COUPLINGS};

/// The sum of its joints' rates, each times its factor, is to be `rate`.
pub struct Gear {
    factors: Vec<(usize, f64)>,
    rate: f64,
}

fn push(gears: &[Gear], impulse: impl Fn(usize) -> f64, joints: &mut JointConstraints) {
    for keeps in [0.0, 1.0] {
        for (number, gear) in gears.iter().enumerate() {
            for (joint, factor) in &gear.factors {
                joints
                    .entry(*joint)
                    .and_modify(|own| own.coupled_push = keeps * (own.coupled_push + factor * impulse(number)));
            }
        }
    }
}

impl Articulation {
    /// Those whose joints are all whole, and its own.
    pub(super) fn gears(&self, joints: &JointConstraints) -> Vec<Gear> {
        let own = || self.links_and_loops().filter_map(|link| link.joint).filter(|joint| joints.contains_key(joint));
        let gear = |follower: usize| {
            let (leaders, offset, recovery) = joints[&follower].coupling.as_ref()?;
            let is_whole = !leaders.is_empty() && leaders.iter().all(|leader| own().any(|joint| joint == leader.0));
            let factors = leaders.iter().map(|&(leader, ratio)| (leader, -ratio)).chain([(follower, 1.0)]);
            let factors: Vec<_> = is_whole.then_some(factors)?.collect();
            let error = factors.iter().map(|(joint, factor)| joints[joint].angle * factor).sum::<f64>() - offset;
            Some(Gear { factors, rate: -recovery * error })
        };
        own().filter_map(gear).take(MOST_COUPLINGS as usize).collect()
    }

    /// Gives the joints of its gears their impulses, where its bodies take these.
    pub(super) fn solve_gears(
        &self,
        gears: &[Gear],
        impulses: &[Twist],
        bodies: &[Body],
        joints: &mut JointConstraints,
        motions: &mut [Motion],
    ) {
        if gears.is_empty() {
            return;
        }
        let mass: f64 = self.links.iter().map(|link| motions[link.slot].inverse_mass.recip()).sum();
        let mut rates_with = |probe: Option<usize>| -> Vec<f64> {
            push(gears, |number| mass * f64::from(Some(number) == probe), joints);
            let [changes, _] = self.answer(impulses, bodies, joints, motions);
            self.links.iter().zip(changes).for_each(|(link, change)| motions[link.slot].carried = change);
            let rate = |&(joint, factor): &(usize, f64)| {
                let joint = &joints[&joint];
                factor * joint.directions[joint.main].dot(motion_of(joint, motions, |motion| motion.carried))
            };
            gears.iter().map(|gear| gear.factors.iter().map(rate).sum()).collect()
        };
        let (unloaded, count) = (rates_with(None), gears.len());
        let columns: Vec<_> = (0..count).map(|probe| rates_with(Some(probe))).collect();
        let row = |row: usize| {
            let mut entries: Vec<_> = columns.iter().map(|column| (column[row] - unloaded[row]) / mass).collect();
            // The play bounds the impulse between joints that are all held.
            entries[row] += COUPLING_PLAY * (entries[row] + mass.recip());
            entries.push(gears[row].rate - unloaded[row]);
            entries
        };
        let solved = eliminate((0..count).map(row).collect());
        push(gears, |number| solved[number][count], joints);
    }
}
