//! Contacts on what is curved, turns or is thin, and where their friction acts.

use std::f64::consts::PI;

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, BodyKind, JointDefinition, Shape};

use crate::support::*;

on_both!(
    lopsided_load_slides_straight,
    turntable_keeps_its_load,
    crate_on_a_dome_gains_no_energy,
    thin_things_end_on_the_table,
    tossed_cards_hardly_dip_into_the_table,
    smooth_body_keeps_its_energy_on_a_fine_curve,
    energy_of_a_dropped_body_never_rises,
);

fn lopsided_load_slides_straight(backend: Backend) {
    let load = cube(0.05, [0.0, 0.05, 0.0]).with_centre_of_mass([0.0, 0.0, 0.03]).with_friction(0.1);
    let end = backend.start(earth(), [load.with_linear_velocity([1.0, 0.0, 0.0]), floor()]).run(40)[0];
    near(end.position.x, 0.5 / (0.05f64.sqrt() * G), 0.01);
    at_most(end.rotation.angle_between(glam::DQuat::IDENTITY), 0.01);
}

/// It is driven, or turns on a bearing.
fn turntable_keeps_its_load(backend: Backend) {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let table = BodyDefinition::new(kind, Shape::cylinder(0.15, 0.01)).with_position([0.0, -0.01, 0.0]);
        let load = cube(0.015, [0.12, 0.015, 0.0]).with_linear_velocity([0.0, 0.0, -3.5 * 0.12]);
        let turning = [load, table].map(|body| body.with_angular_velocity([0.0, 3.5, 0.0]));
        let mut trial = backend.start(earth(), turning.into_iter().chain([block([0.1; 3], [0.0, -1.0, 0.0])]));
        if kind == BodyKind::Dynamic {
            let bearing = JointDefinition::hinge([trial.ids[2], trial.ids[1]], [0.0; 3], [0.0, 1.0, 0.0]);
            trial.world.insert_joint(bearing.with_motor(3.5, 10.0)).unwrap();
        }
        let end = trial.run(180);
        near_vector(end[1].rotation.inverse() * end[0].position, [0.12, 0.015, 0.0], 1e-3);
    }
}

/// Set down 0.1 m from the top, it rocks at `0.25 / sqrt(R)` m/s.
fn crate_on_a_dome_gains_no_energy(backend: Backend) {
    let domes = [(10.0, Shape::sphere(10.0)), (20.0, Shape::cylinder(20.0, 5.0)), (300.0, Shape::sphere(300.0))];
    for (radius, shape) in domes {
        let dome = BodyDefinition::fixed(shape).with_precise_position([0.0, -radius, 0.0]);
        let mut trial =
            backend.start(earth(), [cube(0.5, [0.1, 0.5, 0.0]), dome.with_rotation(turn([1.0, 0.0, 0.0], 90.0))]);
        let steps = (1000.0 / radius.sqrt()) as usize;
        let first = trial.top_speed(30);
        at_most(first, 0.25 / radius.sqrt() + 0.01);
        trial.run(steps);
        at_most(trial.top_speed(30), first);
    }
}

/// Coins and plates of many sizes, as cylinders and as hulls, fall tilted on a slab and on a mesh.
fn thin_things_end_on_the_table(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let slab = block([5.0, 0.02, 5.0], [0.0, -0.02, 0.0]);
    for table in [slab, mesh(sheet([3, 3], |x, z| vec3(3.0 * x - 4.6, 0.0, 3.0 * z - 4.4)))] {
        let mut halves = Vec::new();
        let disc = |(index, place): (usize, DVec3)| {
            let radius = 0.01 * 12f32.powf(random.f32());
            let half = radius * (0.03 + 0.07 * random.f32());
            let rim = (0..32).map(|corner| {
                let spoke = turn([0.0, 1.0, 0.0], 22.5 * (corner / 2) as f32) * Vec3::X * radius;
                spoke.with_y(half * [1.0, -1.0][corner % 2])
            });
            let shape = if index % 2 == 0 {
                Shape::cylinder(radius, half)
            } else {
                Shape::hull(rim.collect::<Vec<_>>()).unwrap()
            };
            let tilt = turn(offset(&mut random, 1.0).as_vec3().with_y(0.0).into(), 2.0 + 30.0 * random.f32());
            halves.push(f64::from(half));
            let height = 0.6 * f64::from(radius) + 0.05;
            BodyDefinition::dynamic(shape).with_precise_position(place.with_y(height)).with_rotation(tilt)
        };
        let end = backend.start(earth(), lattice(4, 1, 1.0).enumerate().map(disc).chain([table])).run(150);
        for (state, half) in end.iter().zip(halves) {
            near(state.position.y, half, 0.1 * half);
            at_most(state.velocity.length(), 1e-3);
        }
    }
}

/// They land on a corner at 1.7 m/s, which is 7 mm in a substep.
fn tossed_cards_hardly_dip_into_the_table(backend: Backend) {
    let (mut random, half) = (fastrand::Rng::with_seed(4), DVec3::new(0.044, 0.00015, 0.0315));
    let card = |place: DVec3| {
        let tilt = turn(offset(&mut random, 1.0).as_vec3().with_y(0.0).into(), 5.0 + 35.0 * random.f32());
        let card = brick(half.as_vec3().into(), place.with_y(0.15)).with_rotation(tilt);
        card.with_linear_velocity(Vec3::X).with_angular_velocity(Vec3::Y * (20.0 * random.f32() - 10.0))
    };
    let mut trial = backend.start(earth(), lattice(7, 1, 0.5).map(card).chain([floor()]));
    for _ in 0..30 {
        let dips = trial
            .run(1)
            .into_iter()
            .take(49)
            .map(|card| (card.rotation.inverse() * DVec3::Y).abs().dot(half) - card.position.y);
        at_most(greatest(dips), 1e-3);
    }
}

/// It swings across a half pipe. Each facet takes the square of its angle from the kinetic energy.
fn smooth_body_keeps_its_energy_on_a_fine_curve(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(2);
    for trial in 0..4 {
        let (radius, facets) = (1.0 + 2.0 * random.f64(), 120 << (trial / 2));
        let (size, facet) = (radius * (0.04 + 0.04 * random.f64()), 2.0 / f64::from(facets));
        let point = |angle: f64, radius: f64| radius * DVec3::new(angle.sin(), -angle.cos(), 0.0);
        let pipe = sheet([facets, 1], |x, z| point(f64::from(x) * facet - 1.0, radius).as_vec3().with_z(2.0 * z - 1.0));
        let (make, lift) = if trial % 2 == 0 {
            (ball as fn(_, _) -> BodyDefinition, 0.0)
        } else {
            (cube as fn(_, _) -> BodyDefinition, 0.5 * size * size / radius)
        };
        let start = point(-0.7, radius - size - lift);
        let body =
            make(size as f32, start).with_rotation(turn([0.0, 0.0, 1.0], -0.7f32.to_degrees())).with_friction(0.0);
        let steps = (66.0 * PI * (radius / G).sqrt()) as usize;
        let track = backend.start(earth(), [body, mesh(pipe)]).track(0, steps);
        let rise = greatest(track[steps / 2..].iter().map(|state| state.position.y)) + start.length();
        near(rise / (start.y + start.length()), 0.97, 0.035);
    }
}

/// Any shape and size, lively or dead, is thrown on a floor.
fn energy_of_a_dropped_body_never_rises(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let body = BodyDefinition::dynamic(any_shape(&mut random)).with_position([0.0, 2.0, 0.0]);
        let body =
            body.with_rotation(any_rotation(&mut random)).with_angular_velocity(offset(&mut random, 4.0).as_vec3());
        let body = body.with_restitution(0.9 * random.f32()).with_friction(1.5 * random.f32());
        let mut trial = backend.start(earth(), [body, floor()]);
        let mut least = trial.energy();
        let margin = 0.01 * least;
        for _ in 0..30 {
            assert!(trial.run(4)[0].position.y > 0.0);
            least = least.min(trial.energy());
            at_most(trial.energy(), least + margin);
        }
    }
}
