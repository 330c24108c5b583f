//! Joints against closed forms.

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, BodyId, BodyStatus, Error, Event, JointDefinition, JointId, Settings};

use crate::support::*;

on_both!(
    pendulum_keeps_its_period_and_swing,
    hinge_motor_runs_through_whole_turns_to_its_limit,
    motor_is_no_stronger_than_its_force,
    slider_falls_along_its_axis_to_its_stop,
    spring_has_its_period,
    rope_is_slack_until_it_is_taut,
    ball_joint_keeps_within_its_cone,
    weld_breaks_at_its_force_and_says_so,
    whipped_chain_neither_stretches_nor_spins_up,
    joined_bodies_sleep_wake_and_go_together,
    bad_joints_are_refused,
);

/// A static post at the origin, a body, and a joint between them.
fn hung(
    backend: Backend,
    settings: Settings,
    body: BodyDefinition,
    joint: impl Fn([BodyId; 2]) -> JointDefinition,
) -> (Trial, JointId) {
    let mut trial = backend.start(settings, [block([0.1; 3], [0.0; 3]), body]);
    let id = trial.world.insert_joint(joint([trial.ids[0], trial.ids[1]])).unwrap();
    (trial, id)
}

/// The mean time between downward crossings of zero, s.
fn period(values: Vec<f64>) -> f64 {
    let crossings = (0..).zip(values.windows(2)).filter(|(_, pair)| pair[0] > 0.0 && pair[1] <= 0.0);
    let times: Vec<_> =
        crossings.map(|(step, pair)| (f64::from(step) + pair[0] / (pair[0] - pair[1])) / 60.0).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

fn pendulum_keeps_its_period_and_swing(backend: Backend) {
    let (sine, cosine) = 0.15f64.sin_cos();
    let track =
        hung(backend, earth(), ball(0.1, [1.2 * sine, -1.2 * cosine, 0.0]), |ids| JointDefinition::ball(ids, [0.0; 3]))
            .0
            .track(1, 480);
    let expected = std::f64::consts::TAU * ((1.44 + 0.004) / (1.2 * G)).sqrt() * (1.0 + 0.15 * 0.15 / 16.0);
    near(period(track.iter().map(|state| state.position.x).collect()), expected, 3e-3);
    near(greatest(track[340..].iter().map(|state| state.position.x)), 1.2 * sine, 2e-3);
}

fn hinge_motor_runs_through_whole_turns_to_its_limit(backend: Backend) {
    let hinge =
        |ids| JointDefinition::hinge(ids, [0.0; 3], [0.0, 1.0, 0.0]).with_motor(4.0, 1e4).with_limits(-1.0, 8.0);
    let (mut trial, id) = hung(backend, earth(), brick([0.6, 0.4, 0.05], [0.8, 0.0, 0.0]), hinge);
    near_vector(trial.run(60)[1].spin, [0.0, 4.0, 0.0], 0.02);
    near_vector(trial.run(120)[1].position, [0.8 * 8f64.cos(), 0.0, -0.8 * 8f64.sin()], 0.01);
    trial.world.modify_joint(id, |joint| joint.with_motor(-2.0, 1e4)).unwrap();
    near(trial.run(30)[1].spin.y, -2.0, 0.02);
}

fn motor_is_no_stronger_than_its_force(backend: Backend) {
    let slider = |ids| JointDefinition::slider(ids, [0.0; 3], [0.0, 0.0, 1.0]).with_motor(50.0, 6.0);
    near_vector(
        hung(backend, earth(), cube(0.3, [0.0; 3]).with_mass(4.0), slider).0.run(60)[1].velocity,
        [0.0, 0.0, 1.5],
        1e-3,
    );
}

fn slider_falls_along_its_axis_to_its_stop(backend: Backend) {
    let axis = DVec3::new(0.8, -0.6, 0.0);
    let (mut trial, _) = hung(backend, earth(), cube(0.3, [0.0, 0.0, 0.5]), |ids| {
        JointDefinition::slider(ids, [0.0; 3], axis.as_vec3()).with_limits(-1.0, 2.0)
    });
    near_vector(trial.run(30)[1].velocity, axis * 0.3 * G, 0.01);
    let end = trial.run(90)[1];
    near_vector(end.position, 2.0 * axis + 0.5 * DVec3::Z, 2e-3);
    near(end.rotation.w, 1.0, 1e-5);
}

fn spring_has_its_period(backend: Backend) {
    let spring = |ids| JointDefinition::distance(ids, [[0.0; 3], [0.0, -2.0, 0.0]]).with_spring(80.0, 0.0);
    let track = hung(backend, earth(), ball(0.2, [0.0, -2.0, 0.0]).with_mass(2.0), spring).0.track(1, 300);
    let sag = 2.0 * G / 80.0;
    near(
        period(track.iter().map(|state| state.position.y + 2.0 + sag).collect()),
        std::f64::consts::TAU / 40f64.sqrt(),
        2e-3,
    );
    near(greatest(track[220..].iter().map(|state| -2.0 - state.position.y)), 2.0 * sag, 5e-3);
}

fn rope_is_slack_until_it_is_taut(backend: Backend) {
    let rope = |ids| JointDefinition::distance(ids, [[0.0; 3], [0.0, -1.0, 0.0]]).with_limits(f32::NEG_INFINITY, 2.0);
    let (mut trial, _) = hung(backend, earth(), ball(0.2, [0.0, -1.0, 0.0]), rope);
    near(trial.run(30)[1].velocity.y, -0.5 * G, 1e-3);
    near(trial.run(60)[1].position.y, -3.0, 1e-3);
}

fn ball_joint_keeps_within_its_cone(backend: Backend) {
    let thrown = ball(0.2, [0.0, 1.0, 0.0]).with_linear_velocity([1.0, 0.0, 0.5]);
    let track = hung(backend, earth(), thrown, |ids| JointDefinition::ball(ids, [0.0; 3]).with_limits(0.0, 0.5))
        .0
        .track(1, 120);
    near(greatest(track.iter().map(|state| state.position.angle_between(DVec3::Y))), 0.5, 0.01);
}

fn weld_breaks_at_its_force_and_says_so(backend: Backend) {
    let weld = |ids| JointDefinition::fixed(ids, [0.0; 3]).with_break_force(60.0);
    let (mut trial, id) = hung(backend, earth(), cube(0.3, [0.8, 0.0, 0.0]).with_mass(5.0), weld);
    near_vector(trial.run(60)[1].position, [0.8, 0.0, 0.0], 1e-3);
    assert!(!trial.world.is_broken(id).unwrap() && trial.world.take_events().unwrap().is_empty());
    trial.world.apply_force(trial.ids[1], [0.0, -20.0, 0.0]).unwrap();
    assert!(trial.run(30)[1].position.y < -1.0);
    let [Event::JointBroke { step: 61, joint, force, .. }] = trial.world.take_events().unwrap()[..] else {
        panic!("one break was expected")
    };
    near(force.into(), 5.0 * G + 20.0, 1.0);
    assert!(joint == id && trial.world.is_broken(id).unwrap());
    trial.world.reset_world(0).unwrap();
    near_vector(trial.run(30)[1].position, [0.8, 0.0, 0.0], 1e-3);
    assert!(!trial.world.is_broken(id).unwrap());
}

fn whipped_chain_neither_stretches_nor_spins_up(backend: Backend) {
    for (last_density, stretch) in [(1e3, 1.01), (1e5, 1.02)] {
        let link = |index: i32| {
            let link = brick([0.17, 0.02, 0.02], [0.2 + 0.4 * f64::from(index), 0.0, 0.0])
                .with_density(if index == 11 { last_density } else { 1e3 });
            link.with_linear_velocity(Vec3::Z * 0.3 * (index as f32).sin())
        };
        let mut trial = backend.start(earth(), [block([0.01; 3], [0.0; 3])].into_iter().chain((0..12).map(link)));
        for (index, pair) in trial.ids.windows(2).enumerate() {
            trial
                .world
                .insert_joint(JointDefinition::ball([pair[0], pair[1]], [0.4 * index as f32, 0.0, 0.0]))
                .unwrap();
        }
        let mass = trial.world.read_totals().wait().unwrap().mass;
        let energies = (0..240).map(|_| {
            at_most(trial.run(5)[12].position.length(), 4.6 * stretch);
            trial.energy() / mass
        });
        // Of the 23 J/kg and more that it swings with. Velocities lag half a substep behind heights, which makes 0.2.
        at_most(greatest(energies), 0.1);
    }
}

fn joined_bodies_sleep_wake_and_go_together(backend: Backend) {
    let (mut trial, upper) =
        hung(backend, Settings::default(), cube(0.3, [0.0, -1.0, 0.0]), |ids| JointDefinition::ball(ids, [0.0; 3]));
    // It overlaps the body that it hangs from, which a joint allows.
    let lower = trial.world.insert(cube(0.3, [0.0, -1.4, 0.0])).unwrap();
    let link = trial.world.insert_joint(JointDefinition::fixed([trial.ids[1], lower], [0.0, -1.2, 0.0])).unwrap();
    near(trial.run(90)[2].position.y, -1.4, 1e-3);
    assert_eq!(trial.world.read_state(lower).wait().unwrap().status, BodyStatus::Asleep);
    trial.world.remove(trial.ids[0]).unwrap();
    assert_eq!(trial.world.remove_joint(upper), Err(Error::UnknownJoint(upper)));
    trial.run(30).iter().for_each(|state| near(state.velocity.y, -0.5 * G, 0.01));
    trial.world.remove_joint(link).unwrap();
    let end = trial.run(60);
    assert!(end[0].position.distance(end[1].position) > 0.59);
}

fn bad_joints_are_refused(backend: Backend) {
    let Trial { mut world, ids } =
        backend.start(earth(), [floor(), floor(), ball(0.5, [0.0; 3]), ball(0.5, [0.0; 3]).with_world(1)]);
    let hinge = |one: usize, other: usize| JointDefinition::hinge([ids[one], ids[other]], [0.0; 3], [1.0, 0.0, 0.0]);
    for bad in [
        hinge(0, 1),
        hinge(2, 2),
        hinge(2, 3),
        hinge(0, 2).with_axis([0.0; 3]),
        hinge(0, 2).with_limits(1.0, -1.0),
        hinge(0, 2).with_break_force(f32::NAN),
    ] {
        assert!(matches!(world.insert_joint(bad), Err(Error::InvalidValue { .. })));
    }
    assert_eq!(world.joints().count(), 0);
}

#[test]
fn net_of_ten_thousand_holds_together() {
    const SIDE: usize = 100;
    let point = |index: usize| vec3((index % SIDE) as f32, 0.0, (index / SIDE) as f32) * 0.5;
    let knots = (0..SIDE * SIDE).map(|index| ball(0.15, point(index).as_dvec3()));
    let mut trial = Backend::Gpu.start(earth(), knots.chain([block([0.1; 3], [0.0, 9.0, 0.0])]));
    let mut links = Vec::new();
    for index in 0..SIDE * SIDE {
        let (column, row) = (index % SIDE, index / SIDE);
        links.extend(
            [(column > 0).then(|| [index - 1, index]), (row > 0).then(|| [index - SIDE, index])].into_iter().flatten(),
        );
        if [column, row].iter().any(|&place| place == 0 || place == SIDE - 1) {
            trial
                .world
                .insert_joint(JointDefinition::ball([trial.ids[SIDE * SIDE], trial.ids[index]], point(index)))
                .unwrap();
        }
    }
    for pair in &links {
        let joint = JointDefinition::ball(pair.map(|index| trial.ids[index]), point(pair[0]).midpoint(point(pair[1])));
        trial.world.insert_joint(joint).unwrap();
    }
    let end = trial.run(60);
    at_most(greatest(links.iter().map(|&[one, other]| end[one].position.distance(end[other].position))), 0.55);
    // Two metres in from the rim. Falling freely, it would be 4.9 m down.
    near(end[SIDE * SIDE / 2 + 4].position.y, -1.0, 1.0);
}
