//! The narrow phase: where bodies may touch in a step.

pub mod approach;
pub mod boxes;
pub mod clip;
pub mod clumps;
pub mod conservative_advancement;
pub mod convex;
pub mod flat_edges;
pub mod internal_edges;
pub mod manifold;
pub mod midphase;
pub mod outline;
pub mod pressure;
pub mod spheres;

use manifold::Manifold;

use super::CpuWorld;
use super::broadphase::pairs;
use super::broadphase::travel::Horizon;

impl CpuWorld {
    pub(in crate::cpu) fn find_manifolds(&self, pairs: &[[usize; 2]], horizon: &Horizon) -> Vec<Manifold> {
        let are_joined = self.joined();
        let collides = |&&[one, other]: &&[usize; 2]| {
            pairs::may_collide(&self.bodies[one], &self.bodies[other]) && !are_joined(one, other)
        };
        pairs.iter().filter(collides).flat_map(|&pair| manifold::manifolds(&self.bodies, pair, horizon)).collect()
    }

    pub(in crate::cpu) fn take_given_contacts(&mut self) -> Option<Vec<Manifold>> {
        let given = self.given_contacts.take()?;
        let manifolds = given.iter().filter_map(|contact| Manifold::from_traced(contact, &self.bodies));
        let is_awake = |Manifold { bodies: [one, other], .. }: &Manifold| {
            pairs::may_collide(&self.bodies[*one], &self.bodies[*other])
        };
        Some(manifolds.filter(is_awake).collect())
    }
}
