//! Small, large, far and crowded, at the default settings.

use glam::DVec3;
use jostle::BodyDefinition;

use crate::support::*;

on_both!(
    small_stacks_and_tall_ones_stand,
    poured_beads_keep_their_volume,
    cubes_touch_the_ridge_of_a_very_long_rail,
    small_column_is_the_large_one_in_proportion,
    floor_twenty_kilometres_wide,
    slow_motion_far_out,
    column_far_out,
    sizes_a_hundred_to_one,
    slab_on_thousands_of_balls,
);

fn small_stacks_and_tall_ones_stand(backend: Backend) {
    let toy_block = |index: u32| {
        let (across, y) = (0.025 * (f64::from(index % 3) - 1.0), 0.0075 + 0.015 * f64::from(index / 3));
        match index / 3 % 2 {
            0 => brick([0.0375, 0.0075, 0.012], [0.0, y, across]),
            _ => brick([0.012, 0.0075, 0.0375], [across, y, 0.0]),
        }
    };
    let house_brick = |index: u32| {
        let along = 0.205 * (f64::from(index % 4) + 0.5 * f64::from(index / 4 % 2));
        brick([0.1, 0.0325, 0.05], [along, 0.0325 + 0.065 * f64::from(index / 4), 0.0])
    };
    let on_floor = |bodies: Vec<BodyDefinition>| [vec![floor()], bodies].concat();
    let tower = on_floor((0..54).map(toy_block).collect());
    let wall = on_floor((0..80).filter(|index| index % 8 != 7).map(house_brick).collect());
    for (bodies, height, steps) in
        [(tower, 0.27, 120), (wall, 1.3, 150), (column(10, 0.008), 0.16, 120), (column(60, 0.5), 60.0, 600)]
    {
        let mut trial = backend.start(earth(), bodies);
        let (start, end) = (trial.run(0), trial.run(steps));
        at_most(
            greatest(start.iter().zip(&end).map(|(one, other)| one.position.distance(other.position))),
            0.01 * height,
        );
        assert_eq!(trial.world.excess_overlap(), None);
    }
}

/// Rough beads of 3 mm pack loosely in a narrow bin, at about half of solid.
fn poured_beads_keep_their_volume(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(3);
    let beads = lattice(5, 16, 0.0036).map(|point| ball(0.0015, point + offset(&mut random, 2e-4)));
    let mut trial = backend.start(earth(), beads.chain(bin(0.0095)));
    let depth = 2.0 * trial.run(25)[..400].iter().map(|state| state.position.y).sum::<f64>() / 400.0;
    at_most(trial.overlap(), 0.05 * 0.003);
    near(400.0 * std::f64::consts::FRAC_PI_6 * 0.003f64.powi(3) / (0.019 * 0.019 * depth), 0.52, 0.05);
}

fn small_column_is_the_large_one_in_proportion(backend: Backend) {
    let height = |side: f64| {
        let settings = earth().with_time_step(earth().suggested_time_step(side as f32));
        backend.start(settings, column(8, side / 2.0)).run(200)[8].position.y / side
    };
    let large = height(1.0);
    near(large, 7.5, 0.01);
    near(height(0.001), large, 1e-3);
}

fn floor_twenty_kilometres_wide(backend: Backend) {
    let ground = block([10_000.0, 2.0, 10_000.0], [0.0, -2.0, 0.0]);
    let mut trial = backend.start(earth(), [ground, cube(0.08, [9000.0, 0.15, -7000.0]), ball(0.08, [0.3, 0.15, 0.0])]);
    trial.run(90)[1..].iter().for_each(|state| near(state.position.y, 0.08, 1e-3));
    at_most(trial.top_speed(20), 1e-3);
}

fn slow_motion_far_out(backend: Backend) {
    for distance in [1e4, 9e6] {
        let end =
            backend.start(space(), [ball(0.5, [0.0, 0.0, distance]).with_linear_velocity([0.0, 0.0, 0.001])]).run(120);
        near(end[0].position.z - distance, 0.002, 1e-6);
    }
}

fn column_far_out(backend: Backend) {
    let away = DVec3::new(10_000.0, -3000.0, 8000.0);
    let moved =
        column(8, 0.5).into_iter().map(|body| body.clone().with_precise_position(away + DVec3::from(body.position())));
    let near_origin = backend.start(earth(), column(8, 0.5)).run(120)[8].position;
    near_vector(backend.start(earth(), moved).run(120)[8].position - away, near_origin, 1e-4);
}

fn sizes_a_hundred_to_one(backend: Backend) {
    let grains = lattice(12, 2, 0.15).map(|point| ball(0.05, point + DVec3::Y * 10.0));
    let bodies = [floor(), cube(5.0, [0.0, 5.0, 0.0]), ball(0.5, [3.0, 10.6, 0.0])].into_iter().chain(grains);
    let mut trial = backend.start(earth().with_time_step(earth().suggested_time_step(0.1)), bodies);
    let end = trial.run(200);
    near(end[1].position.y, 5.0, 2e-3);
    at_most(greatest(end[3..].iter().map(|state| 10.05 - state.position.y)), 3e-3);
    at_most(trial.overlap(), 2e-3);
}

fn slab_on_thousands_of_balls(backend: Backend) {
    let balls = lattice(50, 1, 0.22).map(|point| ball(0.1, point.with_y(0.1)));
    let mut trial =
        backend.start(earth(), [floor(), brick([5.6, 0.1, 5.6], [0.0, 0.305, 0.0])].into_iter().chain(balls));
    near(trial.run(60)[1].position.y, 0.3, 3e-3);
    assert_eq!(trial.world.read_contact_summary().wait().unwrap().touching, 5000);
}

fn cubes_touch_the_ridge_of_a_very_long_rail(backend: Backend) {
    let pair = |number: u32| {
        let rotation = turn([0.0, 1.0, 0.0], 1.7 * number as f32) * turn([1.0, 0.0, 0.0], 45.0);
        let rail = block([500.0, 0.01, 0.01], [0.0; 3]).with_rotation(rotation);
        [rail, cube(0.01, [0.0, 0.024, 0.0])].map(|body| body.with_world(number))
    };
    assert_eq!(backend.start(earth(), (0..100).flat_map(pair)).world.read_contacts().wait().unwrap().len(), 100);
}
