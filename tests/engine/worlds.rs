//! Many numbered worlds in one.

use jostle::{BodyDefinition, Settings};

use crate::support::*;

on_both!(a_world_is_the_same_in_any_batch_and_after_a_reset);

/// Odd worlds bounce and have rolling friction, which must not reach the others.
fn one(number: u32) -> Vec<BodyDefinition> {
    let odd = (number % 2) as f32;
    heap(2, 4, number.into())
        .into_iter()
        .map(|body| body.with_world(number).with_restitution(0.5 * odd).with_rolling_friction(0.1 * odd))
        .collect()
}

fn a_world_is_the_same_in_any_batch_and_after_a_reset(backend: Backend) {
    let alone = backend.start(Settings::default(), one(6)).run(150);
    let own = 6 * alone.len()..7 * alone.len();
    let [mut batch, mut untouched] = [(); 2].map(|()| backend.start(Settings::default(), (0..12).flat_map(one)));
    assert_eq!(batch.run(150)[own.clone()], alone);
    batch.world.reset_world(6).unwrap();
    let (end, others) = (batch.run(150), untouched.run(300));
    assert_eq!(end[own.clone()], alone);
    assert!(end[..own.start] == others[..own.start] && end[own.end..] == others[own.end..]);
}
