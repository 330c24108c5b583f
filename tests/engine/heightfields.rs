//! Terrain from a grid of heights.

use glam::{DVec3, Vec3};
use jostle::{BodyDefinition, Ray, Shape, World};

use crate::support::*;

on_both!(
    shot_stops_at_a_ridge_and_ball_falls_off_the_rim,
    what_reaches_through_comes_out_on_top,
    nothing_trips_on_a_seam,
    rays_meet_what_they_would_on_the_mesh,
    bodies_rest_anywhere_on_a_vast_field
);

fn field(counts: [usize; 2], size: [f32; 3], height: impl Fn(f32, f32) -> f32) -> Shape {
    let heights =
        (0..counts[0] * counts[1]).map(|index| height((index % counts[0]) as f32, (index / counts[0]) as f32));
    Shape::heightfield(heights.collect::<Vec<_>>(), counts[0], size).unwrap()
}

fn what_reaches_through_comes_out_on_top(backend: Backend) {
    let ends =
        [-0.3, 0.0, 0.3].map(|y| jostle::Part::new(Shape::cuboid([0.5, 0.15, 0.5])).with_position([0.0, y, 0.0]));
    let stack = BodyDefinition::dynamic(Shape::compound(ends).unwrap()).with_position([3.0, 0.05, 0.3]);
    let ground = BodyDefinition::fixed(field([9, 9], [16.0, 1.0, 16.0], |_, _| 0.0));
    let states =
        backend.start(earth(), [ground, cube(0.5, [0.3, -0.1, 0.4]), ball(0.5, [-3.0, -0.1, 0.4]), stack]).run(180);
    states[1..].iter().zip([0.5, 0.5, 0.45]).for_each(|(state, height)| near(state.position.y, height, 0.005));
}

fn shot_stops_at_a_ridge_and_ball_falls_off_the_rim(backend: Backend) {
    let ridge = BodyDefinition::fixed(field([41, 5], [8.0, 3.0, 8.0], |column, _| f32::from(column == 20.0)));
    let shots = [ball(0.1, [-1.0, 0.5, 1.1]), cube(0.1, [-1.0, 0.5, -1.1])]
        .map(|shot| shot.with_linear_velocity([100.0, 0.0, 0.0]));
    let mut trial = backend.start(earth(), [ridge, ball(0.3, [4.301, 0.3, 0.4])].into_iter().chain(shots));
    trial.run(2)[2..].iter().for_each(|state| at_most(state.position.x, 0.0));
    near(trial.run(58)[1].velocity.y, -G, 0.1);
}

fn nothing_trips_on_a_seam(backend: Backend) {
    let (slope, normal) =
        (field([81, 21], [20.0, 4.0, 5.0], |column, _| 1.0 - column / 80.0), DVec3::new(0.2, 1.0, 0.0).normalize());
    let start = |z: f64| DVec3::new(-8.0, 3.6, z) + 0.3 * normal;
    let sled =
        cube(0.3, start(1.1)).with_rotation(turn([0.0, 0.0, 1.0], -(0.2f32.atan().to_degrees()))).with_friction(0.0);
    let mut trial = backend.start(earth(), [BodyDefinition::fixed(slope), ball(0.3, start(-1.1)), sled]);
    let mut states = Vec::new();
    for _ in 0..120 {
        states = trial.run(1);
        states[1..].iter().for_each(|state| near((state.position - start(0.0)).dot(normal), 0.0, 1e-3));
    }
    near(states[1].velocity.length(), 5.0 / 7.0 * G * normal.x * 2.0, 0.01);
    near(states[2].velocity.length(), G * normal.x * 2.0, 0.01);
    at_most(states[2].spin.length(), 0.01);
}

fn rays_meet_what_they_would_on_the_mesh(backend: Backend) {
    let hills = field([38, 21], [30.0, 2.0, 12.0], |x, z| (0.7 * x).sin() * (0.9 * z + x).cos());
    let (mut random, place) = (fastrand::Rng::with_seed(1), turn([1.0, 2.0, 3.0], 30.0));
    let ray = |_| {
        Ray::new(
            place * offset(&mut random, 1.0).as_vec3() * Vec3::new(17.0, 4.0, 8.0),
            offset(&mut random, 1.0).as_vec3(),
        )
    };
    let rays: Vec<_> = (0..400).map(ray).collect();
    let [found, wanted] = [hills.clone(), Shape::mesh(hills.triangles()).unwrap()].map(|shape| {
        backend
            .start(space(), [BodyDefinition::fixed(shape).with_rotation(place)])
            .world
            .cast_rays(&rays)
            .wait()
            .unwrap()
    });
    assert!(wanted.iter().flatten().count() > 80);
    for (one, other) in found.iter().zip(&wanted) {
        assert_eq!(one.map(|hit| hit.part), other.map(|hit| hit.part));
        one.iter().zip(other).for_each(|(one, other)| near(one.distance.into(), other.distance.into(), 1e-3));
    }
}

/// A contact's feature has no room for the whole number of so many triangles. Each body lies in a dimple of its own.
fn bodies_rest_anywhere_on_a_vast_field(backend: Backend) {
    let height = |x: f32, z: f32| {
        (x % 8.0 - 4.0).abs().max((z % 8.0 - 4.0).abs()).max(2.0) / 8.0
            + (x / 8.0).floor() / 64.0
            + (z / 8.0).floor() / 256.0
    };
    let ground = BodyDefinition::fixed(field([4097; 2], [1024.0, 1.0, 1024.0], height));
    let places = [[4.0, 4.0], [4092.0, 12.0], [2052.0, 1028.0], [1020.0, 4092.0], [3076.0, 3068.0]];
    let places =
        places.map(|[x, z]| DVec3::new(x / 4.0 - 512.0, f64::from(height(x as f32, z as f32)) + 0.2, z / 4.0 - 512.0));
    let mut trial =
        backend.start(earth(), places.map(|place| cube(0.2, place + 0.1 * DVec3::Y)).into_iter().chain([ground]));
    trial.run(20);
    at_most(trial.world.gpu_bytes() as f64, 100e6);
    let world = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    let states = trial.run(10);
    places.iter().zip(&states).for_each(|(&place, state)| near_vector(state.position, place, 0.003));
    assert_eq!(Trial { world, ids: Vec::new() }.run(10), states);
}

#[test]
fn bad_heightfield_is_refused() {
    let made = |heights: Vec<f32>, columns: usize| Shape::heightfield(heights, columns, [1.0; 3]);
    for (heights, columns) in
        [(vec![0.0; 5], 2), (vec![0.0; 4], 4), (vec![0.0; 4], 0), (vec![], 2), (vec![f32::NAN; 4], 2)]
    {
        assert_eq!(refused(made(heights, columns)), "heights");
    }
    assert_eq!(refused(Shape::heightfield([0.0; 4], 2, [0.0, 1.0, 1.0])), "size");
    assert_eq!(refused(BodyDefinition::dynamic(made(vec![0.0; 4], 2).unwrap()).validate()), "kind");
}
