//! Kinematic bodies on set paths.

use std::f64::consts::{FRAC_PI_2, TAU};

use jostle::{BodyDefinition, BodyKind, Phase, Shape, World};

use crate::support::*;

on_both!(
    phases_follow_each_other_and_then_stop,
    deck_throws_a_grain_only_above_one_g,
    motion_counts_from_insertion_or_reset_and_resumes,
    bad_motion_is_refused,
    fast_motion_does_not_alias,
);

fn bucket() -> BodyDefinition {
    BodyDefinition::kinematic(Shape::cube(0.5)).with_motion([
        Phase::new(1.0, 2.0).with_angular_velocity([0.0, 0.0, FRAC_PI_2 as f32]).with_pivot([1.0, 2.0, 0.0]),
        Phase::new(0.0, 1.0).with_linear_velocity([1.0, 0.0, 0.0]),
    ])
}

fn phases_follow_each_other_and_then_stop(backend: Backend) {
    for settings in [earth(), earth().with_overlap_limit(0.01)] {
        let mut trial = backend.start(settings, [bucket(), ball(0.05, [9.0; 3])]);
        near_vector(trial.run(30)[0].velocity, [1.0, 0.0, 0.0], 1e-3);
        near_vector(trial.run(60)[0].spin, [0.0, 0.0, FRAC_PI_2], 1e-3);
        let end = trial.run(60)[0];
        near_vector(end.position, [3.0, 2.0, 0.0], 1e-5);
        near_vector(end.rotation.to_scaled_axis(), [0.0, 0.0, FRAC_PI_2], 1e-5);
        assert_eq!(end.velocity.length() + end.spin.length(), 0.0);
    }
}

fn deck_throws_a_grain_only_above_one_g(backend: Backend) {
    let widest_gap = |level: f64| {
        let shaking =
            Phase::new(0.0, f64::INFINITY).with_vibration([0.0, (level * G / (TAU * 15.0).powi(2)) as f32, 0.0], 15.0);
        let deck = BodyDefinition::kinematic(Shape::cuboid([0.1, 0.01, 0.1])).with_position([0.0, -0.01, 0.0]);
        let mut trial = backend
            .start(earth().with_time_step(0.0005), [deck.with_motion([shaking]), ball(0.0025, [0.0, 0.0025, 0.0])]);
        trial.run(200);
        greatest((0..200).map(|_| trial.run(1)).map(|states| states[1].position.y - states[0].position.y - 0.0125))
    };
    at_most(widest_gap(0.9), 2e-5);
    assert!(widest_gap(1.5) > 2e-4);
}

fn motion_counts_from_insertion_or_reset_and_resumes(backend: Backend) {
    let mut trial = backend.start(earth(), []);
    trial.run(45);
    let id = trial.world.insert(bucket()).unwrap();
    near(trial.run(30)[0].position.x, 0.5, 1e-5);
    trial.world.reset(id).unwrap();
    near(trial.run(15)[0].position.x, 0.25, 1e-5);
    let world = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    assert_eq!(Trial { world, ids: vec![id] }.run(70), trial.run(70));

    trial.world.set_kind(id, BodyKind::Static).unwrap();
    assert_eq!(trial.run(1), trial.run(10));
}

fn bad_motion_is_refused(backend: Backend) {
    let mut trial = backend.start(earth(), [bucket()]);
    let bodies = [
        (cube(0.5, [0.0; 3]).with_motion([Phase::new(0.0, 1.0)]), "motion"),
        (bucket().with_linear_velocity([1.0, 0.0, 0.0]), "motion"),
        (bucket().with_motion([Phase::new(2.0, 1.0)]), "stop_at"),
        (bucket().with_motion([Phase::new(0.0, 1.0).with_vibration([0.1; 3], f32::NAN)]), "frequency"),
    ];
    for (body, name) in bodies {
        assert_eq!(refused(trial.world.insert(body)), name);
    }
    assert_eq!(refused(trial.world.modify(trial.ids[0], |body| body.with_motion([]))), "motion");
}

/// A disc at 3,000 rpm, and a deck that shakes by 1 cm at half the rate of the steps.
fn fast_motion_does_not_alias(backend: Backend) {
    let always = || Phase::new(0.0, f64::INFINITY);
    let disc = BodyDefinition::kinematic(Shape::cylinder(1.0, 0.1));
    let disc = disc.with_motion([always().with_angular_velocity([0.0, 314.16, 0.0])]);
    near(backend.start(earth(), [disc]).run(5)[0].spin.y, 314.16, 0.3);

    let deck = BodyDefinition::kinematic(Shape::cuboid([1.0, 0.1, 1.0]));
    let deck = deck.with_motion([always().with_vibration([0.0, 0.01, 0.0], 30.0)]);
    let track = backend.start(earth(), [ball(0.15, [0.0, 0.25, 0.0]), deck]).track(0, 15);
    near(greatest(track.iter().map(|state| state.position.y - 0.25)), (TAU * 0.3).powi(2) / (2.0 * G), 0.02);
}
