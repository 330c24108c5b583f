//! How hard a contact can pull.

use super::bodies::Motion;
use crate::cpu::body::Body;
use crate::cpu::narrowphase::manifold::Manifold;
use crate::model::tuning::{BOND_REACH, BOND_STRETCH, INTERNAL_EDGE_CONTACTS};
use crate::model::{Bridge, MaterialPair};

#[derive(Clone, Copy, Debug, Default)]
pub struct Bond {
    /// The pulls of dry adhesion and of a bridge at no gap, N.
    dry: f64,
    wet: f64,
    /// The gap over which a bridge's pull falls off, and that at which it breaks, m.
    length: f64,
    rupture: f64,
}

/// The gap up to which bodies count as touching. A bond that is pulled gives a little, and must not break for that.
pub fn reach(size: f64, is_pulled: bool) -> f64 {
    size * if is_pulled { BOND_STRETCH } else { BOND_REACH }
}

/// Shares each bond with a tile among the contacts that the same piece has with the same surface, which holds no harder for
/// being made of many tiles.
pub fn share_bonds(bodies: &[Body], motions: &[Motion], manifolds: &mut [Manifold]) {
    let mut tiles = vec![Vec::new(); bodies.len()];
    for (index, manifold) in manifolds.iter().enumerate().filter(|(_, manifold)| !bodies[manifold.bodies[1]].has_mass())
    {
        tiles[manifold.bodies[0]].push(index);
    }
    for (tiles, _) in tiles.iter().zip(motions).filter(|(_, motion)| motion.contacts <= INTERNAL_EDGE_CONTACTS) {
        for &index in tiles {
            let own = &manifolds[index];
            let is_alike = |other: &&Manifold| {
                other.nodes[0] == own.nodes[0]
                    && other.normal.dot(own.normal) > 1.0 - BOND_STRETCH
                    && other.bond.hold(other.least_gap(), reach(own.size, true), true) > 0.0
            };
            let count = tiles.iter().map(|&other| &manifolds[other]).filter(is_alike).count().max(1) as f64;
            let bond = &mut manifolds[index].bond;
            (bond.dry, bond.wet) = (bond.dry / count, bond.wet / count);
        }
    }
}

impl Bond {
    /// `size` is L.
    pub fn new(pair: &MaterialPair, curvature: f64, size: f64) -> Self {
        let radius = Some(curvature.recip()).filter(|radius| radius.is_finite());
        let (radius, Bridge { pull, volume, rupture }) = (radius.unwrap_or(size), pair.solver_bridge());
        let (length, rupture) = ((volume / (2.0 * radius)).sqrt(), rupture.min(size));
        Self { dry: pair.pull_off() * radius, wet: pull * radius, length, rupture }
    }

    /// The most that it pulls with across a gap, N. A bridge forms when the bodies touch, or `is_bridged` says that
    /// they have.
    pub fn hold(&self, gap: f64, reach: f64, is_bridged: bool) -> f64 {
        let dry = if gap <= reach { self.dry } else { 0.0 };
        if self.wet == 0.0 || gap >= self.rupture || (gap > reach && !is_bridged) {
            return dry;
        }
        // Willett and others' fit (2000).
        let drawn = gap.max(0.0) / self.length;
        dry + self.wet / (1.0 + 1.05 * drawn + 2.5 * drawn * drawn)
    }
}
