//! Coulomb friction.

use glam::{DVec3, Vec3};
use jostle::{BodyDefinition, Shape};

use crate::support::*;

on_both!(
    holds_below_its_angle,
    slides_above_its_angle,
    ball_rolls_down,
    sliding_becomes_rolling,
    is_the_same_in_every_direction,
    twist_stops_a_spinning_cube,
    kinematic_platform_carries,
);

fn on_slope(backend: Backend, shape: Shape, degrees: f32) -> Trial {
    let tilt = turn([1.0, 0.0, 1.0], degrees);
    let body = BodyDefinition::dynamic(shape).with_position(tilt * Vec3::Y * 0.25).with_rotation(tilt);
    backend.start(earth(), [floor().with_rotation(tilt), body])
}

fn acceleration(mut trial: Trial) -> f64 {
    let earlier = trial.run(30)[1].velocity.length();
    trial.run(60)[1].velocity.length() - earlier
}

fn holds_below_its_angle(backend: Backend) {
    let mut trial = on_slope(backend, Shape::cube(0.25), 24.0);
    let settled = trial.run(60)[1].position;
    near_vector(trial.run(400)[1].position, settled, 1e-4);
}

fn slides_above_its_angle(backend: Backend) {
    let (sine, cosine) = 33f64.to_radians().sin_cos();
    near(acceleration(on_slope(backend, Shape::cube(0.25), 33.0)), G * (sine - 0.5 * cosine), 0.02);
}

fn ball_rolls_down(backend: Backend) {
    near(acceleration(on_slope(backend, Shape::sphere(0.25), 25.0)), 5.0 / 7.0 * G * 25f64.to_radians().sin(), 0.02);
}

fn sliding_becomes_rolling(backend: Backend) {
    let end =
        backend.start(earth(), [floor(), ball(0.2, [0.0, 0.2, 0.0]).with_linear_velocity([0.0, 0.0, 3.5])]).run(60)[1];
    near(end.velocity.z, 2.5, 0.01);
    near(end.spin.x * 0.2, 2.5, 0.01);
}

fn is_the_same_in_every_direction(backend: Backend) {
    for degrees in [0.0, 17.0, 45.0, 110.0] {
        let heading = turn([0.0, 1.0, 0.0], degrees) * Vec3::X;
        let end = backend
            .start(earth(), [floor(), cube(0.3, [0.0, 0.3, 0.0]).with_linear_velocity(4.0 * heading)])
            .run(70)[1];
        near_vector(end.position - 0.3 * DVec3::Y, heading.as_dvec3() * 16.0 / G, 0.025);
        at_most(end.rotation.y.abs(), 5e-3);
    }
}

/// The load is on the four corners, each a half diagonal from the axis.
fn twist_stops_a_spinning_cube(backend: Backend) {
    let end =
        backend.start(earth(), [floor(), cube(0.5, [0.0, 0.5, 0.0]).with_angular_velocity([0.0, 8.0, 0.0])]).run(12)[1];
    near(end.spin.y, 8.0 - 0.2 * 0.5 * G * 0.5f64.sqrt() * 6.0, 0.1);
}

fn kinematic_platform_carries(backend: Backend) {
    let platform = BodyDefinition::kinematic(Shape::cuboid([4.0, 0.5, 4.0])).with_position([0.0, -0.5, 0.0]);
    let end =
        backend.start(earth(), [platform.with_linear_velocity([0.8, 0.0, 0.0]), cube(0.2, [0.0, 0.2, 0.0])]).run(60);
    near_vector(end[0].position, [0.8, -0.5, 0.0], 1e-5);
    near(end[1].velocity.x, 0.8, 5e-3);
    near(end[0].position.x - end[1].position.x, 0.64 / G, 6e-3);
}
