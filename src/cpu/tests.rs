//! The reference against brute force. `check::compare` then holds the GPU against the reference.

use super::body::Body;
use super::broadphase::aabbs::Aabb;
use super::broadphase::pairs;
use super::broadphase::travel::Horizon;
use super::narrowphase::manifold;
use crate::model::random_bodies::random_bodies;
use crate::model::{BodyId, Edited, Settings};

#[test]
fn sweep_finds_the_pairs_of_brute_force_and_misses_no_contact() {
    let horizon = Horizon::of_step(&Settings::default());
    for seed in 0..4 {
        let bodies: Vec<_> = (random_bodies(400, seed, seed % 2 == 0).unwrap().iter().zip(0..))
            .map(|(definition, slot)| Body::new(Edited { id: BodyId::from_bits(slot), definition }, Default::default()))
            .collect();
        let aabbs: Vec<_> = bodies.iter().map(|body| Aabb::new(body, &horizon)).collect();
        let found = pairs::find(&bodies, &aabbs).unwrap();
        let all = (0..400).flat_map(|low| (low + 1..400).map(move |high| [low, high]));
        let all: Vec<_> = all.filter(|&[low, high]| pairs::may_collide(&bodies[low], &bodies[high])).collect();
        let overlap = |&[low, high]: &[usize; 2]| aabbs[low].unwrap().overlaps(&aabbs[high].unwrap());
        assert_eq!(found, all.iter().copied().filter(overlap).collect::<Vec<_>>());
        assert!(found.len() > 400);
        for pair in all.into_iter().filter(|pair| !overlap(pair)) {
            let manifolds = manifold::manifolds(&bodies, pair, &Horizon::NOW);
            assert!(
                manifolds.iter().flat_map(|manifold| &manifold.points).all(|point| point.separation > 0.0),
                "{pair:?}"
            );
        }
    }
}
