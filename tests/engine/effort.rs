//! Each island gets the effort that it needs, up to a cap.

use glam::DVec3;
use jostle::{BodyDefinition, Event, Settings, Shape, World};

use crate::support::*;

on_both!(
    cap_that_is_too_low_is_told,
    landing_is_not_taken_for_softness,
    limit_is_kept_and_effort_falls_with_the_load,
    lone_pebble_needs_no_more_than_a_crate,
    short_pier_is_not_taken_for_a_tall_stack,
    jam_asks_for_no_more_than_could_help,
    wedged_ball_lets_go_of_the_effort_that_a_load_took,
    stack_under_a_ceiling_is_not_taken_for_a_tall_one,
    islands_keep_their_bits_beside_one_that_needs_more,
    bits_repeat_however_steps_are_read_or_resumed,
    step_in_parts_is_one_step_to_the_caller,
    stored_need_is_granted_in_the_next_step,
);

const WIDTH: f64 = 0.02;

/// Sixty beads on each other, in a smooth tube.
fn tube() -> Vec<BodyDefinition> {
    let wall = |[x, z]: [f64; 2]| block([0.1, 3.0, 0.1], [0.1105 * x, 3.0, 0.1105 * z]);
    let walls = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(wall);
    let beads = (0..60).map(|level| ball(0.01, [0.0, WIDTH * (0.5 + f64::from(level)), 0.0]));
    [floor()].into_iter().chain(walls.into_iter().chain(beads).map(|body| body.with_friction(0.0))).collect()
}

/// Too fast for one collision step, and enough to be a crowd.
fn shower() -> impl Iterator<Item = BodyDefinition> {
    lattice(3, 4, 0.011)
        .map(|point| ball(0.005, point + DVec3::new(3.0, 0.2, 0.0)).with_linear_velocity([0.0, -2.0, 0.0]))
}

fn cap_that_is_too_low_is_told(backend: Backend) {
    assert_eq!(refused(World::reference(earth().with_substeps(8).with_max_substeps(6))), "max_substeps");
    let mut trial = backend.start(earth().with_max_substeps(6), tube());
    trial.run(90);
    let (told, found) = (f64::from(trial.world.excess_overlap().unwrap()), trial.overlap() / WIDTH);
    assert!(told > 0.05 && found > 0.05, "{told} {found}");
    assert_eq!(trial.world.report().substeps, 6);
    assert_eq!(
        World::from_bytes(None, &trial.world.to_bytes().unwrap()).unwrap().excess_overlap(),
        trial.world.excess_overlap()
    );
}

/// Its middle cube bears as much as the foot of a column of 25, which would buckle.
fn short_pier_is_not_taken_for_a_tall_stack(backend: Backend) {
    let pier =
        [cube(0.5, [0.0, 0.5, 0.0]), cube(0.5, [0.0, 1.5, 0.0]), cube(0.5, [0.03, 2.5, 0.0]).with_mass(24_000.0)];
    let mut trial = backend.start(earth(), pier.into_iter().chain([floor()]));
    near_vector(trial.run(120)[2].position, [0.03, 2.5, 0.0], 0.03);
    assert_eq!(trial.world.report().substeps, 4);
}

fn landing_is_not_taken_for_softness(backend: Backend) {
    let lump = cube(0.5, [0.0, 9.0, 0.0]).with_density(2e4);
    let mut trial = backend.start(earth().with_max_substeps(4), [floor(), cube(0.5, [0.0, 0.5, 0.0]), lump]);
    trial.run(150);
    assert_eq!(trial.world.excess_overlap(), None);
}

fn limit_is_kept_and_effort_falls_with_the_load(backend: Backend) {
    for (settings, limit) in [(earth(), 0.05), (earth().with_overlap_limit(0.004), 0.004)] {
        let mut trial = backend.start(settings, tube());
        trial.run(60);
        at_most(trial.overlap(), limit * WIDTH);
        assert_eq!(trial.world.excess_overlap(), None);
        let loaded = trial.world.report().substeps;

        // The lowest bead is left alone on the floor.
        trial.world.remove_batch(trial.ids[1..5].iter().chain(&trial.ids[6..]).copied()).unwrap();
        trial.run(90);
        assert!(loaded > 8 && trial.world.report().substeps == 4, "{loaded} {}", trial.world.report().substeps);
    }
}

fn lone_pebble_needs_no_more_than_a_crate(backend: Backend) {
    let mut trial = backend.start(earth(), [floor(), cube(0.5, [0.0, 0.5, 0.0]), ball(0.002, [2.0, 0.5, 0.0])]);
    near(trial.run(60)[2].position.y, 0.002, 1e-4);
    assert_eq!(trial.world.report().substeps, 4);
}

fn jam_asks_for_no_more_than_could_help(backend: Backend) {
    let walls = [-0.9, 0.9].map(|x| block([0.5; 3], [x, 0.5, 0.0]));
    let mut trial = backend.start(earth(), [floor(), cube(0.5, [0.0, 0.5, 0.0])].into_iter().chain(walls));
    for _ in 0..90 {
        trial.run(1);
        at_most(trial.world.report().substeps.into(), 8.0);
    }
}

fn wedged_ball_lets_go_of_the_effort_that_a_load_took(backend: Backend) {
    // As shares of its width: just short of what asks for more effort, and beyond that.
    for overlap in [0.02, 0.03] {
        let walls =
            [-1.0, 1.0].map(|x| block([0.05; 3], [x * (0.05 + WIDTH * (0.5 - overlap)), 0.5 * WIDTH - 0.045, 0.0]));
        let wedged = ball(0.01, [0.0, 0.5 * WIDTH, 0.0]);
        let load = cube(0.009, [0.0, WIDTH + 0.009, 0.0]).with_mass(1.0).with_lock_rotation([true; 3]);
        let mut trial = backend.start(earth().with_sleep(false), [load, wedged, floor()].into_iter().chain(walls));
        trial.run(20);
        assert!(trial.world.report().substeps > 16);
        trial.world.remove(trial.ids[0]).unwrap();
        trial.run(20);
        at_most(trial.world.report().substeps.into(), 6.0);
    }
}

fn stack_under_a_ceiling_is_not_taken_for_a_tall_one(backend: Backend) {
    for squeeze in [0.02, 0.06] {
        let bowed = |level: f64| cube(0.5, [0.03 * level * (5.0 - level), (0.5 + level) * (1.0 - squeeze / 6.0), 0.0]);
        let frame = [floor(), block([2.0, 0.5, 2.0], [0.0, 6.5 - squeeze, 0.0])];
        let mut trial = backend.start(earth(), (0..6).map(f64::from).map(bowed).chain(frame));
        for _ in 0..120 {
            trial.run(1);
            at_most(trial.world.report().substeps.into(), 16.0);
        }
    }
}

fn islands_keep_their_bits_beside_one_that_needs_more(backend: Backend) {
    let tumbling = |level: u32| {
        cube(0.5, [20.0 + 0.3 * f64::from(level), 1.0 + 1.6 * f64::from(level), 0.0])
            .with_rotation(turn([1.0, 2.0, 3.0], 25.0 * level as f32))
    };
    let crates = || (0..6).map(tumbling);
    let alone = backend.start(earth(), crates().chain([floor()])).run(50);
    let mut beside = backend.start(earth(), crates().chain(tube()).chain(shower()));
    assert_eq!(beside.run(50)[..6], alone[..6]);
    assert!(beside.world.report().substeps > 8);
}

fn bits_repeat_however_steps_are_read_or_resumed(backend: Backend) {
    let bodies = || tube().into_iter().chain(shower());
    let straight = backend.start(earth(), bodies()).run(14);
    let mut trial = backend.start(earth().with_contact_capacity(1), bodies());
    for steps in 2..6 {
        trial.run(steps);
        trial.world = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    }
    assert_eq!(trial.run(0), straight);
}

fn step_in_parts_is_one_step_to_the_caller(backend: Backend) {
    let bead = ball(0.005, [0.0, 0.005, 0.0]).with_mass(0.001).with_contact_events(true);
    let paddle = BodyDefinition::kinematic(Shape::cube(0.1)).with_position([5.0, 1.0, 0.0]);
    let mut trial = backend.start(earth(), [floor().with_friction(0.0), bead, paddle].into_iter().chain(shower()));
    trial.run(2);
    trial.world.apply_force(trial.ids[1], [0.06, 0.0, 0.0]).unwrap();
    trial.world.set_target(trial.ids[2], [5.5, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]).unwrap();
    let states = trial.run(2);
    assert!(trial.world.steps() == 4 && trial.world.report().substeps >= 16);
    near(trial.world.time(), 4.0 / 60.0, 1e-12);
    near(states[1].velocity.x, 1.0, 1e-4);
    near_vector(states[2].position, DVec3::new(5.5, 1.0, 0.0), 1e-5);
    near(trial.world.contact_force(trial.ids[1]).unwrap().normal[1].into(), 0.001 * G, 1e-5);
    assert!(matches!(trial.world.take_events().unwrap()[..], [Event::ContactBegan { step: 1, .. }]));
}

/// Ten dice stood in a stack for a second, with a cap of 100 substeps.
fn stored_need_is_granted_in_the_next_step(backend: Backend) {
    let mut world = World::from_bytes(backend.gpu(), include_bytes!("../fixtures/dice-version-4.jostle")).unwrap();
    assert_eq!(world.settings(), &Settings::default().with_sleep(false).with_max_substeps(100));
    world.step().unwrap();
    world.wait().unwrap();
    assert!(world.report().substeps > 8, "{}", world.report().substeps);
}
