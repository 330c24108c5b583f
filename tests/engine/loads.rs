//! Bodies of very unequal mass or size.

use glam::{DVec3, Vec3};
use jostle::{BodyDefinition, JointDefinition, Shape};

use crate::support::*;

on_both!(
    dead_crate_stays_on_a_lighter_one,
    dead_lump_stays_on_a_grain,
    elastic_ball_still_bounces_off_a_light_mat,
    column_that_lands_whole_hardly_rebounds,
    dead_bodies_that_crush_a_light_one_in_flight_stop,
    dead_crate_stays_on_a_hinged_plate,
    thin_tray_carries_many_balls,
    light_slab_under_a_load_slides_as_the_law_says,
    body_that_is_unloaded_is_struck_as_the_law_says,
    nothing_is_pressed_through_a_mesh,
    energy_never_comes_from_nowhere,
);

fn rebound(track: &[State]) -> f64 {
    greatest(track.iter().map(|state| state.velocity.y))
}

fn dead_crate_stays_on_a_lighter_one(backend: Backend) {
    // Each of the two contacts gives way by less than half the limit.
    for (settings, sag) in [(earth(), 0.05 * 0.8), (earth().with_overlap_limit(0.006), 0.005)] {
        for ratio in [3.0, 15.0, 40.0, 300.0, 3000.0] {
            let crates = [cube(0.4, [0.0, 0.4, 0.0]).with_mass(2.0), cube(0.4, [0.0, 2.0, 0.0]).with_mass(2.0 * ratio)];
            let track = backend.start(settings.clone(), [floor()].into_iter().chain(crates)).track(2, 100);
            at_most(rebound(&track), 0.07 * (2.0 * G * 0.8).sqrt());
            near(track[99].position.y, 1.2, sag);
        }
    }
}

fn dead_lump_stays_on_a_grain(backend: Backend) {
    let settings = earth().with_time_step(earth().suggested_time_step(0.004));
    for radius in [0.005, 0.012, 0.03] {
        let lump = ball(radius as f32, [0.0, 0.004 + radius, 0.0]).with_linear_velocity([0.0, -0.8, 0.0]);
        let track = backend.start(settings.clone(), [floor(), ball(0.002, [0.0, 0.002, 0.0]), lump]).track(2, 90);
        at_most(rebound(&track), 0.05 * 0.8);
        near(track[89].position.y, 0.004 + radius, 2e-4);
    }
}

fn elastic_ball_still_bounces_off_a_light_mat(backend: Backend) {
    let mat = brick([0.5, 0.05, 0.5], [0.0, 0.05, 0.0]).with_mass(50.0);
    let dropped = ball(0.1, [0.0, 1.2, 0.0]).with_mass(0.5).with_restitution(0.8);
    let speed = (2.0 * G).sqrt();
    near(rebound(&backend.start(earth(), [floor(), mat, dropped]).track(2, 50)), 0.8 * speed, 0.06 * speed);
}

fn column_that_lands_whole_hardly_rebounds(backend: Backend) {
    for (count, most) in [(4, 0.05), (7, 0.1), (12, 0.1), (24, 0.2)] {
        let cubes = (0..count).map(|level| cube(0.3, [0.0, 1.1 + 0.6 * level as f64, 0.0]));
        let track = backend.start(earth(), [floor()].into_iter().chain(cubes)).track(count, 100);
        at_most(rebound(&track), most * (2.0 * G * 0.8).sqrt());
        near(track[99].position.y, 0.6 * count as f64 - 0.3, 0.0015 * count as f64);
    }
}

fn dead_bodies_that_crush_a_light_one_in_flight_stop(backend: Backend) {
    let rams =
        [-1.0, 1.0].map(|side| cube(0.5, [1.2 * side, 0.0, 0.0]).with_linear_velocity([-3.0 * side as f32, 0.0, 0.0]));
    let end = backend.start(space(), rams.into_iter().chain([cube(0.5, [0.0; 3]).with_mass(8.0)])).run(50);
    at_most(greatest(end.iter().map(|state| state.velocity.length())), 0.05 * 3.0);
}

fn dead_crate_stays_on_a_hinged_plate(backend: Backend) {
    let parts =
        [brick([1.0, 0.15, 1.0], [0.0, 0.15, 0.0]), cube(0.15, [1.2, 0.15, 0.0])].map(|body| body.with_mass(1.0));
    let mut trial =
        backend.start(earth(), parts.into_iter().chain([cube(0.5, [0.0, 1.3, 0.0]).with_mass(30.0), floor()]));
    trial.world.insert_joint(JointDefinition::hinge([trial.ids[0], trial.ids[1]], [1.02, 0.15, 0.0], Vec3::Z)).unwrap();
    at_most(rebound(&trial.track(2, 80)), 0.1 * G.sqrt());
}

fn thin_tray_carries_many_balls(backend: Backend) {
    let tray = brick([1.2, 0.01, 1.2], [0.0, 0.41, 0.0]).with_mass(8.0);
    let trestles = [-1.1, 1.1].map(|x| block([0.1, 0.2, 1.2], [x, 0.2, 0.0]));
    let balls = lattice(20, 1, 0.11).map(|point| ball(0.05, point + DVec3::Y * 0.42));
    let settings = earth().with_time_step(earth().suggested_time_step(0.1));
    let track = backend.start(settings, [tray].into_iter().chain(trestles).chain(balls)).track(0, 150);
    at_most(greatest(track.iter().map(|state| 0.41 - state.position.y)), 0.008);
}

fn light_slab_under_a_load_slides_as_the_law_says(backend: Backend) {
    let slab = brick([0.5, 0.1, 0.5], [0.0, 0.1, 0.0]).with_mass(1.0);
    let load = cube(0.3, [0.0, 0.5, 0.0]).with_mass(500.0).with_friction(2.0);
    let settings = earth().with_gravity([0.3 * G as f32, -G as f32, 0.0]);
    let states = backend.start(settings, [floor().with_friction(0.02), slab, load]).run(120);
    near(states[2].velocity.x, 2.0 * (0.3 - 0.1) * G, 2.0 * 0.01 * G);
}

fn body_that_is_unloaded_is_struck_as_the_law_says(backend: Backend) {
    let bodies = [floor().with_friction(0.0), cube(0.5, [0.0, 0.5, 0.0]).with_mass(1.0), cube(0.5, [0.0, 1.5, 0.0])];
    let mut trial = backend.start(earth(), bodies);
    trial.run(60);
    trial.world.remove(trial.ids[2]).unwrap();
    trial.run(10);
    let striker = ball(0.3, [-1.0, 0.5, 0.0]).with_mass(1.0).with_gravity_scale(0.0).with_restitution(1.0);
    trial.world.insert(striker.with_linear_velocity([3.0, 0.0, 0.0])).unwrap();
    near(trial.run(20)[1].velocity.x, 3.0, 0.01);
}

fn nothing_is_pressed_through_a_mesh(backend: Backend) {
    let ground = mesh(sheet([2, 2], |x, z| 3.0 * Vec3::new(x - 1.0, 0.0, z - 1.0)));
    let press = BodyDefinition::kinematic(Shape::cuboid([3.0, 1.0, 3.0])).with_position([0.0, 1.4, 0.0]);
    let shapes = [Shape::sphere(0.2), Shape::cube(0.2), Shape::cylinder(0.2, 0.2)];
    let pressed = (shapes.into_iter().zip([-1.0, 0.3, 1.2]))
        .map(|(shape, x)| BodyDefinition::dynamic(shape).with_position([x, 0.2, 0.7]));
    let mut trial = backend.start(earth(), pressed.chain([ground, press.with_linear_velocity([0.0, -1.5, 0.0])]));
    for _ in 0..30 {
        trial.run(1)[..3].iter().for_each(|state| at_most(0.09, state.position.y));
    }
}

/// Twelve bodies of any shape above a floor, none in another. Their sizes span 1:20, and their masses 1:1000.
fn mixed_load(random: &mut fastrand::Rng) -> Vec<BodyDefinition> {
    let (mut bodies, restitution) = (bin(3.0), [0.0, 0.0, 0.3, 0.6][random.usize(0..4)]);
    for _ in 0..12 {
        let size = 0.06 * 20f32.powf(random.f32());
        let half = (DVec3::splat(0.8) + offset(random, 0.2)).as_vec3() * size;
        let shape = match random.u32(0..5) {
            0 => Shape::sphere(size),
            1 => Shape::cuboid(half),
            2 => Shape::capsule(0.7 * half.x, half.y),
            3 => Shape::cylinder(half.x, half.y),
            _ => Shape::hull((0..16).map(|_| any_rotation(random) * Vec3::X * half).collect::<Vec<_>>()).unwrap(),
        };
        let radius = f64::from(shape.outer_radius()) + f64::from(Vec3::from(shape.centre_of_mass()).length());
        let is_clear = |place: &DVec3| {
            let room = |other: &BodyDefinition| radius + 1.5 * f64::from(other.shape().outer_radius());
            bodies[5..].iter().all(|other| place.distance(other.position().into()) > room(other))
        };
        let mut places = (0..).map(|rise| offset(random, 0.7).with_y(radius + 0.05 * f64::from(rise)));
        let body = BodyDefinition::dynamic(shape).with_precise_position(places.find(is_clear).unwrap());
        let body = body.with_rotation(any_rotation(random)).with_mass(1000f32.powf(random.f32()));
        bodies.push(body.with_friction(random.f32()).with_restitution(restitution));
    }
    bodies
}

/// The most that the energy rises above its lowest so far, as a share of its first value.
fn energy_gained(backend: Backend, bodies: Vec<BodyDefinition>) -> f64 {
    let mut trial = backend.start(earth(), bodies);
    let first = trial.energy();
    let gains = (0..240).scan(first, |lowest, _| {
        trial.world.step().unwrap();
        let energy = trial.energy();
        *lowest = energy.min(*lowest);
        Some((energy - *lowest) / first)
    });
    greatest(gains)
}

fn energy_never_comes_from_nowhere(backend: Backend) {
    for seed in 0..16 {
        let gain = energy_gained(backend, mixed_load(&mut fastrand::Rng::with_seed(seed)));
        assert!(gain <= 0.01, "seed {seed}: {gain}");
    }
}
