//! The engine knows when its contacts are too soft, and with an overlap limit finds the effort itself.

use glam::DVec3;
use jostle::{BodyDefinition, Event, Settings, Shape, World};

use crate::support::*;

on_both!(
    deep_bed_is_known_to_be_too_soft,
    landing_is_not_taken_for_softness,
    limit_is_kept_and_effort_falls_with_the_load,
    limit_that_cannot_be_kept_is_told,
    bits_repeat_however_steps_are_read_or_resumed,
    step_in_parts_is_one_step_to_the_caller,
);

const WIDTH: f64 = 0.02;

/// A hundred and fifty beads on each other, in a smooth tube.
fn tube() -> Vec<BodyDefinition> {
    let wall = |[x, z]: [f64; 2]| block([0.1, 3.0, 0.1], [0.1105 * x, 3.0, 0.1105 * z]);
    let walls = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(wall);
    let beads = (0..150).map(|level| ball(0.01, [0.0, WIDTH * (0.5 + f64::from(level)), 0.0]));
    [floor()].into_iter().chain(walls).chain(beads).map(|body| body.with_friction(0.0)).collect()
}

fn limited(share: f32) -> Settings {
    earth().with_overlap_limit(share)
}

fn deep_bed_is_known_to_be_too_soft(backend: Backend) {
    let mut trial = backend.start(earth().with_time_step(1.0 / 120.0), tube());
    trial.run(150);
    let (told, found) = (f64::from(trial.world.excess_overlap().unwrap()), trial.overlap() / WIDTH);
    assert!(told > 0.05 && found > 0.05, "{told} {found}");
}

fn landing_is_not_taken_for_softness(backend: Backend) {
    let lump = cube(0.5, [0.0, 9.0, 0.0]).with_density(2e4);
    let mut trial = backend.start(earth(), [floor(), cube(0.5, [0.0, 0.5, 0.0]), lump]);
    trial.run(150);
    assert_eq!(trial.world.excess_overlap(), None);
}

fn limit_is_kept_and_effort_falls_with_the_load(backend: Backend) {
    let mut trial = backend.start(limited(0.004), tube());
    trial.run(50);
    at_most(trial.overlap(), 0.004 * WIDTH);
    assert_eq!(trial.world.excess_overlap(), None);
    let loaded = trial.world.report().substeps;

    trial.world.remove_batch(trial.ids[8..].iter().copied()).unwrap();
    trial.run(20);
    // What is left is what beads of this size need.
    assert_eq!(trial.world.report().substeps, 4 * 8);
    assert!(loaded > 4 * 8, "{loaded}");
}

fn limit_that_cannot_be_kept_is_told(backend: Backend) {
    let mut trial = backend.start(limited(1e-8), column(12, 0.5));
    // It settles for some 13 steps, and an overlap must then last for 20.
    trial.run(45);
    assert!(trial.world.excess_overlap().is_some());
    assert_eq!(
        World::from_bytes(None, &trial.world.to_bytes().unwrap()).unwrap().excess_overlap(),
        trial.world.excess_overlap()
    );
}

fn bits_repeat_however_steps_are_read_or_resumed(backend: Backend) {
    let straight = backend.start(limited(0.004), tube()).run(9);
    let mut trial = backend.start(limited(0.004).with_contact_capacity(1), tube());
    for steps in 2..5 {
        trial.run(steps);
        trial.world = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    }
    assert_eq!(trial.run(0), straight);
}

fn step_in_parts_is_one_step_to_the_caller(backend: Backend) {
    let bead = ball(0.005, [0.0, 0.005, 0.0]).with_mass(0.001).with_contact_events(true);
    let paddle = BodyDefinition::kinematic(Shape::cube(0.1)).with_position([5.0, 1.0, 0.0]);
    let mut trial = backend.start(limited(0.02), [floor().with_friction(0.0), bead, paddle]);
    trial.run(4);
    trial.world.apply_force(trial.ids[1], [0.06, 0.0, 0.0]).unwrap();
    trial.world.set_target(trial.ids[2], [5.5, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]).unwrap();
    let states = trial.run(2);
    assert_eq!((trial.world.steps(), trial.world.report().substeps), (6, 40));
    near(trial.world.time(), 0.1, 1e-12);
    near(states[1].velocity.x, 1.0, 1e-4);
    near_vector(states[2].position, DVec3::new(5.5, 1.0, 0.0), 1e-5);
    near(trial.world.contact_force(trial.ids[1]).unwrap().normal[1].into(), 0.001 * G, 1e-5);
    assert!(matches!(trial.world.take_events().unwrap()[..], [Event::ContactBegan { step: 1, .. }]));
}
