//! Solves a tree of joints exactly and in linear time, by Featherstone's articulated inertias.
//!
//! From the tips inwards, each body takes on what hangs from it, and its joint's free directions are eliminated one by
//! one. The velocities then follow from the root outwards. Here all is about each body's centre of mass.

use glam::DVec3;

use crate::cpu::common::spatial::{Spatial, Twist};
use crate::cpu::joints::drives::Term;

/// A body, and the joint that it hangs from.
pub struct Branch {
    pub inertia: Spatial,
    /// The earlier branch that it hangs from, and the way from that body's centre to this one's.
    pub carrier: Option<(usize, DVec3)>,
    /// Each direction, as this body's motion. Its term is for the change of its rate.
    pub terms: [(Twist, Term); 6],
}

/// A free direction, once those before it have been eliminated.
struct Freedom {
    direction: Twist,
    /// Of a unit motion along it.
    momentum: Twist,
    /// The inverse of its inertia and drag.
    ease: f64,
    push: f64,
}

struct Factor {
    carrier: Option<(usize, DVec3)>,
    /// Of the body and all that hangs from it.
    inertia: Spatial,
    /// What the joint adds in the directions that are held.
    offset: Twist,
    freedoms: Vec<Freedom>,
}

pub struct Tree(Vec<Factor>);

impl Tree {
    pub fn new(branches: &[Branch]) -> Self {
        let mut inertias: Vec<_> = branches.iter().map(|branch| branch.inertia).collect();
        let mut factors = Vec::new();
        for (index, &Branch { carrier, terms, .. }) in branches.iter().enumerate().rev() {
            let (mut felt, mut offset, mut freedoms) = (inertias[index], Twist::default(), Vec::new());
            for (direction, term) in terms {
                match term {
                    Term::Held(rate) => offset += direction * rate,
                    Term::Free { push, drag } => {
                        let momentum = felt * direction;
                        let ease = (direction.dot(momentum).max(1e-300) + drag).recip();
                        felt = felt.less(momentum, ease);
                        freedoms.push(Freedom { direction, momentum, ease, push });
                    }
                }
            }
            if let Some((carrier, reach)) = carrier {
                let before = inertias[carrier];
                inertias[carrier] = Spatial::of(|motion| before * motion + (felt * motion.at(reach)).levered(reach));
            }
            factors.push(Factor { carrier, inertia: inertias[index], offset, freedoms });
        }
        factors.reverse();
        Self(factors)
    }

    /// For an impulse on each body: what each gains, and the impulse on it through its joint.
    pub fn solve(&self, impulses: &[Twist]) -> Vec<[Twist; 2]> {
        let mut lacking: Vec<_> = impulses.iter().map(|&impulse| impulse * -1.0).collect();
        let mut gains = vec![Vec::new(); self.0.len()];
        for (index, factor) in self.0.iter().enumerate().rev() {
            let mut passed = lacking[index] + factor.inertia * factor.offset;
            for freedom in &factor.freedoms {
                let gain = (freedom.push - freedom.direction.dot(passed)) * freedom.ease;
                passed += freedom.momentum * gain;
                gains[index].push(gain);
            }
            factor.carrier.into_iter().for_each(|(carrier, reach)| lacking[carrier] += passed.levered(reach));
        }
        let mut solved = Vec::<[Twist; 2]>::new();
        for ((factor, gains), lacking) in self.0.iter().zip(gains).zip(lacking) {
            let mut change = factor.carrier.map_or(Twist::default(), |(carrier, reach)| solved[carrier][0].at(reach));
            for (freedom, gain) in factor.freedoms.iter().zip(gains).rev() {
                change += freedom.direction * (gain - freedom.momentum.dot(change) * freedom.ease);
            }
            change += factor.offset;
            solved.push([change, factor.inertia * change + lacking]);
        }
        solved
    }

    /// How each body answers an impulse on it alone.
    pub fn mobilities(&self) -> Vec<Spatial> {
        let mut mobilities = Vec::<Spatial>::new();
        for factor in &self.0 {
            let carried = |(carrier, reach): (usize, DVec3)| {
                Spatial::of(|impulse| (mobilities[carrier] * impulse.levered(reach)).at(reach))
            };
            let mut mobility = factor.carrier.map(carried).unwrap_or_default();
            for &Freedom { direction, momentum, ease, .. } in factor.freedoms.iter().rev() {
                mobility = Spatial::of(|impulse| {
                    let gain = direction.dot(impulse) * ease;
                    let change = mobility * (impulse - momentum * gain);
                    change + direction * (gain - momentum.dot(change) * ease)
                });
            }
            mobilities.push(mobility);
        }
        mobilities
    }
}
