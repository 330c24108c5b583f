//! Blows that land together, or pass through many bodies, and slow ones.

use glam::DVec3;
use jostle::{BodyDefinition, JointDefinition, Part, Shape};

use crate::support::*;

on_both!(
    ball_comes_back_from_a_corner,
    break_keeps_its_energy,
    row_of_any_length_passes_a_blow_on,
    body_bounces_alike_whole_and_in_parts,
    plank_bounces_on_two_trestles,
    slow_ball_bounces_on_a_level,
    pressed_ball_comes_to_rest,
    elastic_crowd_keeps_its_energy,
    long_blow_leaves_joints_and_wall_maps_as_they_would_be,
);

const POOL: f64 = 0.0286;

fn pool_ball(x: f64, z: f64) -> BodyDefinition {
    ball(POOL as f32, [x, POOL, z]).with_friction(0.0)
}

fn cushions() -> [BodyDefinition; 2] {
    [block([0.05, 0.5, 2.0], [0.05, 0.0, 0.0]), block([2.0, 0.5, 0.05], [0.0, 0.0, 0.05])]
        .map(|cushion| cushion.with_restitution(0.8))
}

fn ball_comes_back_from_a_corner(backend: Backend) {
    let shot = pool_ball(-0.3, -0.3).with_linear_velocity([2.0, 0.0, 2.0]);
    let end = backend.start(earth(), [shot, floor()].into_iter().chain(cushions())).run(20)[0];
    near_vector(end.velocity, [-1.6, 0.0, -1.6], 1e-3);
}

fn break_keeps_its_energy(backend: Backend) {
    let pitch = 2.0 * POOL + 1e-4;
    let row = |row: u32| {
        let place = move |index: u32| (f64::from(row) * 0.75f64.sqrt(), f64::from(index) - 0.5 * f64::from(row));
        (0..=row).map(place).map(move |(x, z)| pool_ball(pitch * x, pitch * z))
    };
    let balls = (0..5).flat_map(row).chain([pool_ball(-0.5, 0.004).with_linear_velocity([8.0, 0.0, 0.0])]);
    let end = backend.start(earth(), balls.map(|ball| ball.with_restitution(1.0)).chain([floor()])).run(20);
    near(end.iter().map(|state| state.velocity.x).sum(), 8.0, 1e-3);
    near(end.iter().map(|state| state.velocity.length_squared()).sum(), 64.0, 0.05);
}

/// Bodies 0.2 m wide that touch, and one that is about to run into the first.
fn row(count: u32, make: fn(f32, [f64; 3]) -> BodyDefinition) -> impl Iterator<Item = BodyDefinition> {
    let resting = (0..count).map(move |index| make(0.1, [0.2 * f64::from(index), 0.0, 0.0]));
    let striker = make(0.1, [-0.25, 0.0, 0.0]).with_linear_velocity([2.0, 0.0, 0.0]);
    resting.chain([striker]).map(|body| body.with_restitution(1.0).with_friction(0.0))
}

fn row_of_any_length_passes_a_blow_on(backend: Backend) {
    for (count, make) in [(6, ball as fn(_, _) -> BodyDefinition), (100, ball), (12, cube)] {
        for (index, state) in (1..).zip(backend.start(space(), row(count, make)).run(5)) {
            near_vector(state.velocity, [if index == count { 2.0 } else { 0.0 }, 0.0, 0.0], 0.01);
        }
    }
}

/// A brick lands flat, and some slide as they do.
fn body_bounces_alike_whole_and_in_parts(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    for trial in 0..8 {
        let half = ((DVec3::ONE + offset(&mut random, 0.5)) * 0.05 * 3f64.powi(trial % 3)).as_vec3();
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
        let quarter = |[x, z]: [f32; 2]| {
            Part::new(Shape::cuboid([0.5 * half.x, half.y, 0.5 * half.z])).with_position([
                0.5 * x * half.x,
                0.0,
                0.5 * z * half.z,
            ])
        };
        let (restitution, slide) = (0.3 + 0.7 * random.f32(), (trial % 2) as f32 * 3.0);
        let heading = turn([0.0, 1.0, 0.0], 360.0 * random.f32());
        let [whole, parts] = [Shape::cuboid(half), Shape::compound(corners.map(quarter)).unwrap()].map(|shape| {
            let body = BodyDefinition::dynamic(shape).with_position([0.0, half.y + 0.01, 0.0]).with_rotation(heading);
            let body = body.with_linear_velocity([slide, -2.0, 0.0]).with_restitution(restitution).with_friction(0.02);
            backend.start(space(), [body, floor()]).run(1)[0]
        });
        near(whole.velocity.y, 2.0 * f64::from(restitution), 0.03);
        near_vector(parts.velocity, whole.velocity, 0.06);
    }
}

/// As one body, and as two halves that are welded.
fn plank_bounces_on_two_trestles(backend: Backend) {
    let trestles = || [-0.8, 0.8].map(|x| block([0.05, 0.5, 0.3], [x, -0.5, 0.0]).with_restitution(0.8));
    let plank = |half: f32, x: f64| brick([half, 0.02, 0.1], [x, 0.03, 0.0]).with_linear_velocity([0.0, -2.0, 0.0]);
    let end = backend.start(space(), [plank(1.0, 0.0)].into_iter().chain(trestles())).run(3)[0];
    near_vector(end.velocity, [0.0, 1.6, 0.0], 0.01);

    let mut trial = backend.start(space(), [plank(0.5, -0.5), plank(0.5, 0.5)].into_iter().chain(trestles()));
    trial.world.insert_joint(JointDefinition::fixed([trial.ids[0], trial.ids[1]], [0.0, 0.03, 0.0])).unwrap();
    near_vector(trial.run(3)[0].velocity, [0.0, 1.6, 0.0], 0.02);
}

fn slow_ball_bounces_on_a_level(backend: Backend) {
    for speed in [0.4, 0.1, 0.03] {
        let shot = pool_ball(-POOL - 0.1 * speed, -1.0).with_linear_velocity([speed as f32, 0.0, 0.0]);
        let end = backend.start(earth(), [shot, floor()].into_iter().chain(cushions())).run(12)[0];
        near(end.velocity.x, -0.8 * speed, 0.01 * speed);
    }
}

/// By a force, against a cushion, while gravity presses it on a lively floor.
fn pressed_ball_comes_to_rest(backend: Backend) {
    let dropped = pool_ball(-0.1, -1.0).with_mass(1.0).with_position([-0.1, 0.1, -1.0]).with_restitution(0.8);
    let mut trial = backend.start(earth(), [dropped, floor()].into_iter().chain(cushions()));
    let mut push = || {
        trial.world.apply_force(trial.ids[0], [3.0, 0.0, 0.0]).unwrap();
        trial.run(1)[0]
    };
    let track: Vec<_> = (0..180).map(|_| push()).collect();
    at_most(greatest(track[150..].iter().map(|state| state.velocity.length())), 1e-4);
    near_vector(track[179].position, [-POOL, POOL, -1.0], 1e-4);
}

/// Balls of many sizes in a close lattice all move at once. With friction they may only lose energy.
fn elastic_crowd_keeps_its_energy(backend: Backend) {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let friction = (seed % 2) as f32 * 0.5;
        let body = |place: DVec3| {
            let body = ball(0.4995, place).with_density(300.0 + 3000.0 * random.f32()).with_restitution(1.0);
            body.with_friction(friction).with_linear_velocity(offset(&mut random, 2.0).as_vec3())
        };
        let mut trial = backend.start(space(), lattice(3, 3, 1.0).map(body));
        let before = trial.kinetic_energy();
        trial.run(3);
        let kept = trial.kinetic_energy() / before;
        at_most(kept, 1.001);
        assert!(friction > 0.0 || kept > 0.999, "{kept}");
    }
}

/// The GPU runs a step again if its blow needs more rounds than it was given. The row is in a world of its own.
fn long_blow_leaves_joints_and_wall_maps_as_they_would_be(backend: Backend) {
    let after = |count: u32| {
        let ground = mesh(sheet([1, 1], |x, z| glam::vec3(4.0 * x - 2.0, 0.0, 4.0 * z - 2.0)));
        let bob = brick([0.3, 0.1, 0.1], [0.3, 2.0, 0.0]).with_angular_velocity([0.0, 0.0, 3.0]);
        let own = [ground, cube(0.2, [1.0, 0.2, -0.5]), bob];
        let mut trial = backend.start(earth(), own.into_iter().chain(row(count, ball).map(|body| body.with_world(1))));
        let hinge = JointDefinition::hinge([trial.ids[0], trial.ids[2]], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]);
        let hinge = trial.world.insert_joint(hinge).unwrap();
        trial.world.start_wall_map(trial.ids[0]).unwrap();
        let states = trial.run(4)[..3].to_vec();
        let joint = trial.world.read_joint(hinge).wait().unwrap();
        (states, format!("{joint:?}"), trial.world.read_wall_map(trial.ids[0]).wait().unwrap().pressure)
    };
    assert_eq!(after(1), after(30));
}
