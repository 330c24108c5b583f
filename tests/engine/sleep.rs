//! What sleeps, and what wakes it.

use glam::{DVec3, Quat};
use jostle::{BodyDefinition, BodyStatus, Settings, Shape, World};

use crate::support::*;

on_both!(
    whole_column_wakes_in_the_step_that_disturbs_it,
    only_the_island_that_is_hit_wakes,
    waking_keeps_the_loads,
    slow_motion_is_not_frozen,
    sleeping_row_passes_a_blow_along,
    pile_sleeps_around_a_ball_that_spins_for_ever,
    removing_the_part_that_is_awake_wakes_the_pile,
    support_that_creeps_away_leaves_nothing_in_the_air,
    slow_ball_takes_a_sleeping_row_along,
    ball_of_a_pile_gathers_speed_without_waking_it,
    slow_servo_and_slow_belt_are_not_frozen,
);

/// The GPU keeps sleepers' records from step to step, where a world that is resumed has to find them anew.
#[test]
fn islands_that_sleep_and_wake_in_turn_keep_their_own_loads() {
    let stack = |x: f64| (0..3).map(move |level| cube(0.5, [x, 0.5 + f64::from(level), 0.0]).with_contact_force(true));
    let start =
        || Backend::Gpu.start(Settings::default(), [0.0, 3.0, 6.0].into_iter().flat_map(stack).chain([floor()]));
    let (mut steady, mut resumed, mut counts) = (start(), start(), std::collections::BTreeSet::new());
    for step in 0..240 {
        for Trial { world, ids } in [&mut steady, &mut resumed] {
            match step {
                20 => world.wake(ids[3]),
                100 => world.apply_impulse(ids[8], [300.0, 0.0, 0.0]),
                160 => world.remove(ids[2]),
                _ => Ok(()),
            }
            .and_then(|()| world.step())
            .unwrap();
        }
        let saved = resumed.world.to_bytes().unwrap();
        assert!(steady.world.to_bytes().unwrap() == saved, "step {step}");
        resumed.world = World::from_bytes(Some(gpu()), &saved).unwrap();
        counts.insert(awake(&mut steady));
    }
    assert!(counts.is_superset(&[0, 2, 3, 9].into()), "{counts:?}");
}

#[test]
fn push_wakes_a_sleeper_although_sleep_was_off_when_it_was_given() {
    let mut trial = Backend::Gpu.start(Settings::default(), [cube(0.5, [0.0, 0.5, 0.0]), floor()]);
    trial.run(90);
    assert_eq!(awake(&mut trial), 0);
    trial.world.set_settings(Settings::default().with_sleep(false)).unwrap();
    trial.world.apply_force(trial.ids[0], [1e5, 0.0, 0.0]).unwrap();
    trial.world.set_settings(Settings::default()).unwrap();
    assert!(trial.run(1)[0].velocity.x > 1.0);
}

fn awake(trial: &mut Trial) -> u32 {
    trial.world.read_totals().wait().unwrap().awake
}

/// A kinematic platform, and six cubes asleep on it.
fn asleep(backend: Backend) -> Trial {
    let platform = BodyDefinition::kinematic(Shape::cuboid([30.0, 0.5, 30.0])).with_position([0.0, -0.5, 0.0]);
    let mut trial = backend.start(Settings::default(), [platform].into_iter().chain(column(6, 0.5).split_off(1)));
    trial.run(200);
    assert_eq!((awake(&mut trial), trial.world.report().asleep, trial.world.report().manifolds), (0, 6, 0));
    trial
}

fn whole_column_wakes_in_the_step_that_disturbs_it(backend: Backend) {
    type Disturbance = fn(&mut World, &[jostle::BodyId]) -> jostle::Result<()>;
    let disturbances: [(Disturbance, f64); 7] = [
        (|world, ids| world.remove(ids[0]), -G),
        (|world, ids| world.remove(ids[1]), -G),
        (|world, ids| world.set_pose(ids[0], [0.0, -50.0, 0.0], Quat::IDENTITY), -G),
        (|world, ids| world.set_linear_velocity(ids[0], [0.0, -20.0, 0.0]), -G),
        (|world, ids| world.modify(ids[0], |body| body.with_collision_groups(0, 0)), -G),
        (|world, _| world.set_settings(Settings::default().with_gravity([0.0, 3.0, 0.0])), 3.0),
        (|world, ids| world.apply_force(ids[3], [1.0, 0.0, 0.0]), 0.0),
    ];
    for (disturb, acceleration) in disturbances {
        let mut trial = asleep(backend);
        disturb(&mut trial.world, &trial.ids).unwrap();
        trial.run(1);
        assert_eq!(
            awake(&mut trial) as usize,
            trial.world.bodies().filter(|(_, body)| body.mass().is_finite()).count()
        );
        near(trial.run(14).pop().unwrap().velocity.y, 0.25 * acceleration, 0.1);
    }
}

fn only_the_island_that_is_hit_wakes(backend: Backend) {
    let mut trial = asleep(backend);
    let apart = trial.world.insert(cube(0.5, [10.0, 0.5, 0.0])).unwrap();
    trial.run(60);
    trial
        .world
        .insert(ball(0.3, [0.0, 5.5, -3.0]).with_linear_velocity([0.0, 0.0, 25.0]).with_density(9000.0))
        .unwrap();
    assert!(trial.run(20)[6].position.z > 1.0);
    assert_eq!((awake(&mut trial), trial.world.read_state(apart).wait().unwrap().status), (7, BodyStatus::Asleep));
}

fn waking_keeps_the_loads(backend: Backend) {
    let mut trial = asleep(backend);
    trial.world.wake(trial.ids[6]).unwrap();
    at_most(trial.top_speed(5), 1e-3);
}

fn slow_motion_is_not_frozen(backend: Backend) {
    let rolling =
        ball(0.5, [0.0, 0.5, 0.0]).with_linear_velocity([0.002, 0.0, 0.0]).with_angular_velocity([0.0, 0.0, -0.004]);
    let sliding = cube(0.5, [0.0, 0.5, 5.0]).with_friction(0.0).with_linear_velocity([0.002, 0.0, 0.0]);
    let drifting = ball(0.5, [0.0, 5.0, 10.0]).with_gravity_scale(0.0).with_linear_velocity([1e-4, 0.0, 0.0]);
    let end = backend.start(Settings::default(), [floor(), rolling, sliding, drifting]).run(300);
    end[1..].iter().zip([0.01, 0.01, 5e-4]).for_each(|(state, x)| near(state.position.x, x, 0.02 * x));
}

fn sleeping_row_passes_a_blow_along(backend: Backend) {
    let elastic = |x: f64| ball(0.5, [x, 0.5, 0.0]).with_friction(0.0).with_restitution(1.0);
    let mut trial = backend.start(Settings::default(), [floor(), elastic(0.0), elastic(1.001), elastic(2.002)]);
    trial.run(60);
    assert_eq!(awake(&mut trial), 0);
    trial.world.insert(elastic(-2.0).with_linear_velocity([4.0, 0.0, 0.0])).unwrap();
    near(trial.run(40)[3].velocity.x, 4.0, 0.1);
}

/// A hundred cubes asleep, but for the one beside a ball that spins on the spot. The ball is the second body.
fn pile_with_a_top(backend: Backend) -> Trial {
    let cubes = lattice(5, 4, 1.0).map(|point| cube(0.5, point));
    let top = ball(0.3, DVec3::new(2.805, 0.3, 0.0)).with_angular_velocity([0.0, 5.0, 0.0]);
    let floor = floor().with_contact_force(true);
    let mut trial = backend.start(Settings::default(), [floor, top].into_iter().chain(cubes));
    near(trial.run(270)[1].spin.y, 5.0, 1e-3);
    assert_eq!(awake(&mut trial), 2);
    trial
}

fn pile_sleeps_around_a_ball_that_spins_for_ever(backend: Backend) {
    let mut trial = pile_with_a_top(backend);
    // The cube that is awake carries three that are not, as it did before.
    let (before, after) = (trial.run(0), trial.run(100));
    before.iter().zip(after).for_each(|(before, after)| near_vector(after.position, before.position, 2e-5));
    let weight: f64 = trial.world.bodies().skip(1).map(|(_, body)| G * body.mass()).sum();
    near(trial.world.contact_force(trial.ids[0]).unwrap().normal[1].into(), -weight, 0.01 * weight);

    let mut resumed = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    for world in [&mut trial.world, &mut resumed] {
        world.apply_impulse(trial.ids[1], [-500.0, 0.0, 0.0]).unwrap();
        (0..3).for_each(|_| world.step().unwrap());
        assert_eq!(world.read_totals().wait().unwrap().awake, 101);
    }
    assert_eq!(trial.world.read_states().wait().unwrap(), resumed.read_states().wait().unwrap());
}

fn removing_the_part_that_is_awake_wakes_the_pile(backend: Backend) {
    let mut trial = pile_with_a_top(backend);
    let states = trial.world.read_states().wait().unwrap();
    let (held, _) = states.iter().skip(2).find(|(_, state)| state.status == BodyStatus::Awake).unwrap();
    trial.world.remove(held).unwrap();
    trial.run(1);
    assert_eq!(awake(&mut trial), 100);
}

fn support_that_creeps_away_leaves_nothing_in_the_air(backend: Backend) {
    let slab = cube(0.5, [3.025, 0.5, 0.0]).with_friction(0.0).with_linear_velocity([0.0, 0.0, 0.03]);
    let perched = ball(0.4, [3.025, 1.4, -0.35]);
    let cubes = lattice(5, 4, 1.0).map(|point| cube(0.5, point));
    let mut trial = backend.start(Settings::default(), [floor(), slab, perched].into_iter().chain(cubes));
    near(trial.run(270)[1].velocity.z, 0.03, 1e-3);
    at_most(awake(&mut trial).into(), 12.0);
    at_most(trial.run(200)[2].position.y, 1.0);
}

fn ball_of_a_pile_gathers_speed_without_waking_it(backend: Backend) {
    let cubes = lattice(5, 4, 1.0).map(|point| cube(0.5, point));
    let slope = Settings::default().with_gravity([0.0, -9.81, 0.028]);
    let mut trial = backend.start(slope, [floor(), ball(0.3, [2.805, 0.3, 0.0])].into_iter().chain(cubes));
    near(trial.run(360)[1].velocity.z, 5.0 / 7.0 * 0.028 * 6.0, 1e-3);
    at_most(awake(&mut trial).into(), 10.0);
}

fn slow_ball_takes_a_sleeping_row_along(backend: Backend) {
    let smooth = |x: f64| ball(0.5, [x, 0.5, 0.0]).with_friction(0.0);
    let creeping = smooth(-1.05).with_linear_velocity([0.02, 0.0, 0.0]);
    let mut trial = backend.start(Settings::default(), [floor(), creeping, smooth(0.0), smooth(1.0), smooth(2.0)]);
    trial.run(60);
    assert_eq!(awake(&mut trial), 1);
    let speeds: Vec<_> = trial.run(180)[1..].iter().map(|state| state.velocity.x).collect();
    near(speeds.iter().sum(), 0.02, 1e-5);
    speeds.into_iter().for_each(|speed| near(speed, 0.005, 0.002));
}

#[test]
fn poured_heaps_of_balls_and_of_boxes_fall_asleep() {
    for make in [ball, cube] {
        let mut random = fastrand::Rng::with_seed(5);
        let body = |point: DVec3| make(0.5, point + offset(&mut random, 0.02)).with_rotation(any_rotation(&mut random));
        let mut trial =
            Backend::Gpu.start(Settings::default(), bin(4.8).into_iter().chain(lattice(5, 12, 1.8).map(body)));
        let is_quiet = |_: &usize| trial.run(30).len() > 4 * awake(&mut trial) as usize;
        assert!((0..120).find(is_quiet).is_some(), "a quarter were still awake after a minute");
    }
}

/// The servo has a lag of 2 s, and sleeps once it is there.
fn slow_servo_and_slow_belt_are_not_frozen(backend: Backend) {
    let belt = block([1.0, 0.1, 1.0], [5.0, -0.1, 0.0]).with_surface_velocity([1e-4, 0.0, 0.0]);
    let mut trial =
        backend.start(Settings::default(), [cube(0.5, [0.0, 2.0, 0.0]), cube(0.25, [5.0, 0.25, 0.0]), belt]);
    let slider = jostle::JointDefinition::slider([trial.ids[2], trial.ids[0]], [0.0, 2.0, 0.0], [1.0, 0.0, 0.0]);
    trial.world.insert_joint(slider.with_spring(1e4, 2e4).with_target(0.002)).unwrap();
    let end = trial.run(600);
    near(end[0].position.x, 0.002, 1e-4);
    near(end[1].position.x, 5.001, 2e-5);
    assert_eq!(awake(&mut trial), 1);
}
