//! Bodies that turn fast, roll on a rim or spin on a face.

use glam::{DVec3, Quat, Vec3};
use jostle::{BodyDefinition, Part, Shape};

use crate::support::*;

on_both!(
    bat_strikes_a_ball_at_any_moment_of_a_step,
    whirling_plank_keeps_its_tips_out_of_the_floor,
    spike_does_not_whip_into_the_floor,
    rings_stay_linked,
    coin_rolls_round_on_its_rim,
    wheel_crosses_slivers,
    spinning_puck_slides_until_it_stops_spinning,
    ball_that_spins_on_the_spot_is_slowed_by_rolling_friction,
    fast_rotor_keeps_its_energy,
);

fn bat_strikes_a_ball_at_any_moment_of_a_step(backend: Backend) {
    for shape in [Shape::cuboid([0.03, 1.2, 0.2]), Shape::capsule(0.03, 1.2)] {
        for degrees in [50.0, 55.0, 61.0, 67.0] {
            let bat = BodyDefinition::kinematic(shape.clone()).with_angular_velocity([0.0, 0.0, 25.0]);
            let meeting = turn([0.0, 0.0, 1.0], degrees).as_dquat();
            let struck = ball(0.05, meeting * DVec3::new(-0.08, 1.0, 0.0)).with_friction(0.0).with_restitution(0.6);
            near_vector(backend.start(space(), [struck, bat]).run(5)[0].velocity, meeting * DVec3::X * -40.0, 2.0);
        }
    }
}

fn lowest(track: &[State], corners: &[Vec3]) -> f64 {
    let depth =
        |state: &State| greatest(corners.iter().map(|corner| -(state.position + state.rotation * corner.as_dvec3()).y));
    -greatest(track.iter().map(depth))
}

fn whirling_plank_keeps_its_tips_out_of_the_floor(backend: Backend) {
    let tips = [-1.0, 1.0].map(|x| [-0.03, 0.03].map(|y| Vec3::new(x, y, 0.0))).concat();
    for spin in [15.0, 27.0, 40.0] {
        let plank = brick([1.0, 0.03, 0.1], [0.0, 1.3, 0.0]).with_angular_velocity([0.0, 0.0, spin]);
        at_most(-0.03, lowest(&backend.start(earth(), [plank, floor()]).track(0, 90), &tips));
    }
}

fn spike_does_not_whip_into_the_floor(backend: Backend) {
    let corners = [[0.0, 0.9, 0.0], [0.06, -0.3, 0.0], [-0.04, -0.3, 0.05], [-0.03, -0.3, -0.06]].map(Vec3::from);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..6 {
        let spike = BodyDefinition::dynamic(Shape::hull(corners).unwrap()).with_position([0.0, 1.6, 0.0]);
        let bodies = [spike.with_rotation(any_rotation(&mut random)), floor()];
        at_most(-0.025, lowest(&backend.start(earth(), bodies).track(0, 100), &corners));
    }
}

fn rings_stay_linked(backend: Backend) {
    let upright = [-0.09, 0.09].map(|x| Part::new(Shape::capsule(0.03, 0.15)).with_position([x, 0.0, 0.0]));
    let level = [-0.15, 0.15].map(|y| {
        Part::new(Shape::capsule(0.03, 0.09)).with_position([0.0, y, 0.0]).with_rotation(turn([0.0, 0.0, 1.0], 90.0))
    });
    let shape = Shape::compound(upright.into_iter().chain(level)).unwrap();
    let ring = |index: u8| {
        let body = [BodyDefinition::dynamic, BodyDefinition::fixed][usize::from(index == 0)](shape.clone());
        let body = body.with_position([0.0, -0.24 * f32::from(index), 0.0]);
        let body = body.with_rotation(turn([0.0, 1.0, 0.0], 90.0 * f32::from(index)));
        if index == 5 { body.with_linear_velocity([1.5, 0.0, -2.0]) } else { body }
    };
    let track = backend.start(earth(), (0..6).map(ring)).track(5, 180);
    at_most(greatest(track.iter().map(|state| state.position.distance(DVec3::Y * -0.12))), 1.05 * 1.08);
}

/// Its centre stands still at the rate for which its weight's torque just turns its angular momentum.
fn coin_rolls_round_on_its_rim(backend: Backend) {
    let (radius, half, tilt) = (0.6, 0.02, 0.5f64);
    let (across, along) = (radius * radius / 4.0 + half * half / 3.0, radius * radius / 2.0);
    let rotation = Quat::from_rotation_z(-tilt as f32);
    let arm = rotation.as_dquat() * DVec3::new(radius, -half, 0.0);
    let rate = (G * arm.x * radius / (tilt.sin() * (across * radius * tilt.cos() - along * half * tilt.sin()))).sqrt();
    let coin = BodyDefinition::dynamic(Shape::cylinder(radius as f32, half as f32)).with_rotation(rotation);
    let coin = coin.with_precise_position([0.0, -arm.y, 0.0]);
    let mut trial =
        backend.start(earth(), [coin.with_angular_velocity((arm * -rate * tilt.sin() / radius).as_vec3()), floor()]);
    let first = trial.energy();
    for _ in 0..18 {
        near((trial.run(10)[0].rotation * DVec3::Y).y.acos(), tilt, 0.05);
        near(trial.energy() / first, 1.0, 0.02);
    }
}

fn wheel_crosses_slivers(backend: Backend) {
    let ground = mesh(sheet([160, 1], |x, z| Vec3::new(0.06 * x - 1.0 + 2.0 * z, 0.0, 30.0 * z - 15.0)));
    let wheel = BodyDefinition::dynamic(Shape::cylinder(0.2, 0.05)).with_rotation(turn([1.0, 0.0, 0.0], 90.0));
    let wheel = wheel.with_position([1.0, 0.2, 0.0]).with_linear_velocity([7.0, 0.0, 0.0]);
    let track = backend.start(earth(), [wheel.with_angular_velocity([0.0, 0.0, -35.0]), ground]).track(0, 60);
    at_most(greatest(track.iter().map(|state| (state.position.y - 0.2).abs())), 1e-3);
    near_vector(track[59].velocity, [7.0, 0.0, 0.0], 0.14);
}

fn spinning_puck_slides_until_it_stops_spinning(backend: Backend) {
    let puck = BodyDefinition::dynamic(Shape::cylinder(0.4, 0.04)).with_position([0.0, 0.04, 0.0]);
    let puck = puck.with_linear_velocity([0.0, 0.0, 2.0]).with_angular_velocity([0.0, 25.0, 0.0]);
    let track = backend.start(earth(), [puck, floor()]).track(0, 100);
    at_most(2.0 - track[11].velocity.z, 0.35 * 0.5 * G * 0.2);
    let sliding = track.iter().filter(|state| state.velocity.length() > 0.01).count();
    let spinning = track.iter().filter(|state| 0.4 * state.spin.y > 0.01).count();
    assert!(spinning < 100 && sliding.abs_diff(spinning) <= 5, "{sliding} {spinning}");
}

/// The torque is `μr m g r`, against an inertia of `0.4 m r²`.
fn ball_that_spins_on_the_spot_is_slowed_by_rolling_friction(backend: Backend) {
    for ground in [floor(), mesh(sheet([1, 1], |x, z| Vec3::new(4.0 * x - 1.0, 0.0, 4.0 * z - 2.0)))] {
        let top = ball(0.5, [0.0, 0.5, 0.0]).with_angular_velocity([0.0, 10.0, 0.0]);
        let spin = |top: BodyDefinition, steps| backend.start(earth(), [top, ground.clone()]).run(steps)[0].spin.y;
        near(spin(top.clone(), 60), 10.0, 1e-3);
        near(spin(top.clone().with_rolling_friction(0.1), 60), 10.0 - 0.1 * G / (0.4 * 0.5), 0.1);
        near(spin(top.with_rolling_friction(0.1), 140), 0.0, 1e-4);
    }
}

fn fast_rotor_keeps_its_energy(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let spins = [DVec3::new(1000.0, 1.0, 1.0), offset(&mut random, 100.0), offset(&mut random, 700.0)];
    for spin in spins {
        let mut trial =
            backend.start(space(), [brick([0.1, 0.2, 0.3], [0.0; 3]).with_angular_velocity(spin.as_vec3())]);
        let before = trial.kinetic_energy();
        trial.run(200);
        near(trial.kinetic_energy() / before, 1.0, 1e-3);
    }
}
