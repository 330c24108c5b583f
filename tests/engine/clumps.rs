//! Clumps of balls.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use jostle::{BodyDefinition, Part, Shape};

use crate::support::*;

on_both!(clump_moves_as_a_compound_of_the_same_inertia, clumps_come_to_rest_in_a_bin);

fn three_balls() -> [(Vec3, f32); 3] {
    [(Vec3::X * -0.3, 0.3), (Vec3::X * 0.3, 0.35), (Vec3::Z * 0.3, 0.25)]
}

#[test]
fn clump_has_the_mass_and_inertia_of_its_union() {
    let body = BodyDefinition::dynamic(Shape::clump([([0.75, 2.0, 0.0], 1.0), ([1.25, 2.0, 0.0], 1.0)]).unwrap())
        .with_density(1.0);
    // Twice a ball cut at a quarter of its radius beyond its centre.
    let slices = || (0..10_000).map(|slice| (f64::from(slice) + 0.5) * 1.25e-4).map(|x| (x, 1.0 - (x - 0.25).powi(2)));
    let sum =
        |of: fn(f64, f64) -> f64| slices().map(|(x, square)| 2.0 * PI * square * 1.25e-4 * of(x, square)).sum::<f64>();
    near(body.mass() / sum(|_, _| 1.0), 1.0, 3e-4);
    near(body.inertia()[0][0] / sum(|_, square| square / 2.0), 1.0, 1e-3);
    near(body.inertia()[1][1] / sum(|x, square| square / 4.0 + x * x), 1.0, 1e-3);
    near_vector(wide(body.centre_of_mass()), [1.0, 2.0, 0.0], 3e-4);

    let nested =
        Shape::clump([([0.0; 3], 1.0), ([0.0; 3], 1.0), ([0.2, 0.0, 0.0], 0.5), ([5.0, 0.0, 0.0], 1.0)]).unwrap();
    near(nested.volume(), 8.0 / 3.0 * PI, 1e-9);
}

#[test]
fn bad_clump_is_refused() {
    assert_eq!(refused(Shape::clump([([0.0; 3], 1.0); 0])), "balls");
    assert_eq!(refused(Shape::clump([([0.0; 3], -1.0)])), "radius");
    assert_eq!(refused(Shape::clump(std::iter::repeat(([0.0; 3], 1.0)))), "balls");
}

fn clump_moves_as_a_compound_of_the_same_inertia(backend: Backend) {
    let parts = three_balls().map(|(centre, radius)| Part::new(Shape::sphere(radius)).with_position(centre));
    let [clump, compound] = [Shape::clump(three_balls()), Shape::compound(parts)].map(|shape| {
        let body = BodyDefinition::dynamic(shape.unwrap())
            .with_mass(10.0)
            .with_inertia([0.6, 1.2, 1.0])
            .with_centre_of_mass([0.0; 3]);
        let thrown = body.clone().with_position([-2.0, 0.4, 0.1]).with_linear_velocity([5.0, 0.0, 0.0]);
        backend
            .start(
                earth(),
                [floor(), body.with_position([0.0, 0.36, 0.0]), thrown, ball(0.3, [1.1, 0.3, 0.0]).with_mass(5.0)],
            )
            .run(45)
    });
    assert!(clump[3].position.x > 1.15);
    clump.iter().zip(&compound).for_each(|(one, other)| near_vector(one.position, other.position, 0.02));
}

fn clumps_come_to_rest_in_a_bin(backend: Backend) {
    let (shape, mut random) = (Shape::clump(three_balls()).unwrap(), fastrand::Rng::with_seed(1));
    let clump = |point: DVec3| {
        BodyDefinition::dynamic(shape.clone()).with_precise_position(point).with_rotation(any_rotation(&mut random))
    };
    let mut trial = backend.start(earth(), bin(2.2).into_iter().chain(lattice(3, 8, 1.4).map(clump)));
    trial.run(360);
    at_most(trial.top_speed(5), 0.02);
    at_most(trial.overlap(), 0.01);
}
