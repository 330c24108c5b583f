//! Piles stand, sag little, and come to rest.

use glam::{Vec3, Vec3Swizzles};
use jostle::{BodyDefinition, Settings, Shape};

use crate::support::*;

on_both!(
    column_of_twenty,
    column_of_forty_for_a_minute_at_high_quality,
    pyramid,
    thousand_times_heavier_on_top,
    tower_of_planks,
    deep_pile_of_balls,
    tumbled_cubes_come_to_rest,
    tumbled_bricks_do_not_tremble,
    heavy_cube_near_the_edge_of_a_brick_does_not_rock,
    rubble_of_hulls_sleeps,
    twisted_cubes_under_an_uneven_load_hardly_rock,
    strong_gravity_leaves_no_bounce,
);

/// The last body sags and drifts no more than this, and everything is still.
fn stands(backend: Backend, settings: Settings, bodies: Vec<BodyDefinition>, seconds: usize, [sag, drift]: [f64; 2]) {
    let mut trial = backend.start(settings, bodies);
    let start = trial.run(0).pop().unwrap().position;
    let moved = trial.run(60 * seconds).pop().unwrap().position - start;
    at_most(moved.y.abs(), sag);
    at_most(moved.xz().length(), drift);
    at_most(trial.top_speed(20), 0.01);
}

fn column_of_twenty(backend: Backend) {
    stands(backend, earth(), column(20, 0.5), 10, [0.02, 0.05]);
}

fn column_of_forty_for_a_minute_at_high_quality(backend: Backend) {
    stands(backend, earth().with_substeps(8), column(40, 0.5), 60, [0.02, 0.1]);
}

fn pyramid(backend: Backend) {
    let row = |row: i32| {
        (0..20 - row).map(move |index| cube(0.5, [f64::from(2 * index + row) / 2.0, 0.5 + f64::from(row), 0.0]))
    };
    stands(backend, earth(), [floor()].into_iter().chain((0..20).flat_map(row)).collect(), 6, [0.025, 0.01]);
}

fn thousand_times_heavier_on_top(backend: Backend) {
    let bodies = vec![floor(), cube(0.5, [0.0, 0.5, 0.0]), cube(0.5, [0.0, 1.5, 0.0]).with_density(1e6)];
    // Each of the two contacts gives way by less than half the limit.
    stands(backend, earth(), bodies.clone(), 8, [0.05, 0.01]);
    stands(backend, earth().with_overlap_limit(0.005), bodies, 8, [0.005, 0.01]);
}

fn tower_of_planks(backend: Backend) {
    let layer = |layer: i32| {
        let across = turn([0.0, 1.0, 0.0], 90.0 * layer as f32);
        [-1.0, 1.0].map(|side| {
            let position = across * Vec3::new(side, 0.08 + 0.16 * layer as f32, 0.0);
            brick([0.15, 0.08, 1.3], position.as_dvec3()).with_rotation(across)
        })
    };
    stands(backend, earth(), [floor()].into_iter().chain((0..12).flat_map(layer)).collect(), 8, [0.03, 0.01]);
}

fn deep_pile_of_balls(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let balls = lattice(4, 30, 1.2).map(|point| ball(0.5, point + offset(&mut random, 0.09)));
    let mut trial = backend.start(earth(), bin(2.7).into_iter().chain(balls));
    at_most(greatest(trial.run(600)[5..].iter().map(|state| -state.position.y)), -0.47);
    at_most(trial.overlap(), 0.05);
    at_most(trial.kinetic_energy() / 480.0, 0.5);
}

fn tumbled_cubes_come_to_rest(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(2);
    let cubes = lattice(4, 8, 1.8).map(|point| cube(0.5, point).with_rotation(any_rotation(&mut random)));
    let mut trial = backend.start(earth(), bin(3.7).into_iter().chain(cubes));
    trial.run(720);
    at_most(trial.overlap(), 0.03);
    at_most(trial.kinetic_energy() / 128.0, 0.05);
}

fn tumbled_bricks_do_not_tremble(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let bricks =
        lattice(3, 8, 1.2).map(|point| brick([0.45, 0.2, 0.3], point).with_rotation(any_rotation(&mut random)));
    let mut trial = backend.start(earth(), bin(1.8).into_iter().chain(bricks));
    trial.run(660);
    let frames: Vec<_> = (0..21).map(|_| trial.run(3)).collect();
    for body in 5..frames[0].len() {
        let mut speeds: Vec<_> = frames.iter().map(|frame| frame[body].velocity.length()).collect();
        at_most(*speeds.select_nth_unstable_by(10, f64::total_cmp).1, 0.002);
    }
}

/// The load tilts the brick's contact with the floor so far that a corner lifts.
fn heavy_cube_near_the_edge_of_a_brick_does_not_rock(backend: Backend) {
    let pile = |number: u32| {
        let [across, along] = [number % 6, number / 6].map(f64::from);
        let [x, z] = [3.0 * across, 3.0 * along];
        let load = cube(0.1, [x + 0.02 + 0.05 * across, 0.5, z + 0.02 + 0.036 * along]).with_mass(1500.0);
        [brick([0.4, 0.2, 0.3], [x, 0.2, z]).with_mass(100.0), load]
    };
    let mut trial = backend.start(earth(), (0..36).flat_map(pile).chain([floor()]));
    trial.run(240);
    at_most(trial.top_speed(20), 2e-4);
}

/// They are too few to count as a pile, which would sleep around its last idle bodies.
fn rubble_of_hulls_sleeps(backend: Backend) {
    let awake_in = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let rock = |point| {
            let corners: Vec<_> =
                (0..14).map(|_| any_rotation(&mut random) * Vec3::X * Vec3::new(0.5, 0.35, 0.4)).collect();
            BodyDefinition::dynamic(Shape::hull(corners).unwrap()).with_precise_position(point)
        };
        let mut trial = backend.start(Settings::default(), bin(1.7).into_iter().chain(lattice(3, 7, 1.1).map(rock)));
        trial.run(720);
        trial.world.read_totals().wait().unwrap().awake
    };
    assert_eq!([1, 2, 3, 4].map(awake_in), [0; 4]);
}

fn strong_gravity_leaves_no_bounce(backend: Backend) {
    let mut trial = backend
        .start(earth().with_gravity([0.0, -150.0, 0.0]), [floor(), cube(0.5, [0.0, 0.8, 0.0]).with_restitution(0.6)]);
    trial.run(120);
    at_most(trial.top_speed(20), 1e-3);
}

/// Their faces share eight corners, of which the four that are kept must lie around the load.
fn twisted_cubes_under_an_uneven_load_hardly_rock(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let tower = |number: u32| {
        let overhang = 0.15 + 0.2 * random.f64();
        [(0.0, 0.5, 1.0), (0.0, 1.5, 1.0), (overhang, 2.5, 30.0)].map(|(x, y, tonnes)| {
            let twist = turn([0.0, 1.0, 0.0], 90.0 * random.f32());
            cube(0.5, [x, y, 3.0 * f64::from(number)]).with_rotation(twist).with_mass(1000.0 * tonnes)
        })
    };
    let mut trial = backend.start(earth(), [floor()].into_iter().chain((0..40).flat_map(tower)));
    trial.run(540);
    let speeds = (0..60).flat_map(|_| trial.run(1).into_iter().skip(3).step_by(3)).map(|top| top.velocity.length());
    at_most(speeds.sum::<f64>() / (60.0 * 40.0), 0.004);
}
