//! Contact events, sensors and contact forces.

use glam::{DVec3, Vec3};
use jostle::{Event, Settings};

use crate::support::*;

on_both!(
    bounce_begins_and_ends_with_its_impulse,
    sleep_ends_no_contact_and_removal_does,
    sensor_sees_slow_fast_and_sleeping_bodies,
    force_on_a_slope_has_its_two_parts,
    floor_carries_the_whole_pile,
);

fn events(trial: &mut Trial, steps: usize) -> Vec<Event> {
    trial.run(steps);
    trial.world.take_events().unwrap()
}

fn bounce_begins_and_ends_with_its_impulse(backend: Backend) {
    let falling =
        |x: f64| ball(0.5, [x, 1.0, 0.0]).with_mass(2.0).with_restitution(0.5).with_linear_velocity([0.0, -4.0, 0.0]);
    let mut trial = backend.start(space(), [floor(), falling(3.0).with_contact_events(true), falling(-3.0)]);
    let found = events(&mut trial, 30);
    let [
        Event::ContactBegan { step: 8, bodies, point, normal, impulse, .. },
        Event::ContactEnded { bodies: parted, .. },
    ] = found[..]
    else {
        panic!("{found:?}")
    };
    assert!(bodies == trial.ids[..2] && parted == bodies);
    near_vector(wide(point), [3.0, 0.0, 0.0], 1e-4);
    near_vector(wide(normal), [0.0, -1.0, 0.0], 1e-6);
    near(impulse.into(), 1.5 * 2.0 * 4.0, 1e-3);
}

fn sleep_ends_no_contact_and_removal_does(backend: Backend) {
    let mut trial = backend
        .start(Settings::default(), [floor().with_contact_events(true), cube(0.5, [0.0, 0.6, 0.0]).with_mass(3.0)]);
    assert!(matches!(events(&mut trial, 120)[..], [Event::ContactBegan { .. }]));
    assert_eq!(trial.world.report().asleep, 1);
    near(trial.world.contact_force(trial.ids[0]).unwrap().normal[1].into(), -3.0 * G, 0.01);
    trial.world.wake(trial.ids[1]).unwrap();
    assert_eq!(events(&mut trial, 60), []);
    trial.world.remove(trial.ids[1]).unwrap();
    assert!(matches!(events(&mut trial, 1)[..], [Event::ContactEnded { bodies, .. }] if bodies[1] == trial.ids[1]));
}

fn sensor_sees_slow_fast_and_sleeping_bodies(backend: Backend) {
    let bullet = ball(0.05, [-9.0, 1.0, 0.0]).with_gravity_scale(0.0).with_linear_velocity([300.0, 0.0, 0.0]);
    let beside = cube(0.5, [0.0, 0.5, 2.51]);
    let mut trial = backend.start(
        Settings::default(),
        [
            floor(),
            block([0.01, 2.0, 2.0], [0.0, 0.0, 0.0]).with_sensor(true),
            cube(0.3, [0.0, 3.0, 1.0]),
            bullet,
            beside,
        ],
    );
    let summary = |event: &Event| match *event {
        Event::SensorEntered { body, .. } => (body.slot(), true),
        Event::SensorLeft { body, .. } => (body.slot(), false),
        _ => panic!("{event:?}"),
    };
    assert_eq!(events(&mut trial, 200).iter().map(summary).collect::<Vec<_>>(), [(3, true), (3, false), (2, true)]);
    let end = trial.run(0);
    assert!(trial.world.report().asleep == 2 && end[3].velocity.x == 300.0 && end[2].position.y < 0.31);
    trial.world.set_pose(trial.ids[1], [20.0, 0.0, 0.0], glam::Quat::IDENTITY).unwrap();
    assert_eq!(events(&mut trial, 1).iter().map(summary).collect::<Vec<_>>(), [(2, false)]);
}

fn force_on_a_slope_has_its_two_parts(backend: Backend) {
    let tilt = turn([0.0, 0.0, 1.0], 20.0);
    let resting =
        cube(0.1, (tilt * Vec3::Y * 0.1).as_dvec3()).with_rotation(tilt).with_mass(1.0).with_contact_force(true);
    let mut trial = backend.start(Settings::default(), [floor().with_rotation(tilt), resting]);
    // Awake, and then asleep.
    for steps in [20, 100] {
        trial.run(steps);
        let force = trial.world.contact_force(trial.ids[1]).unwrap();
        near_vector(wide(force.normal), (tilt * Vec3::Y * 9.218).as_dvec3(), 0.01);
        near_vector(wide(force.friction), (tilt * Vec3::X * 3.355).as_dvec3(), 0.01);
    }
    assert!(trial.world.contact_force(trial.ids[0]).is_err() && trial.world.take_events().unwrap().is_empty());
}

/// Over any time, the impulse from outside is the change of momentum, impacts and all.
fn floor_carries_the_whole_pile(backend: Backend) {
    let bodies = heap(3, 3, 4)
        .into_iter()
        .map(|body| body.clone().with_contact_force(body.mass().is_infinite()).with_restitution(0.3));
    let mut trial = backend.start(earth(), bodies);
    let mut impulse = DVec3::ZERO;
    for _ in 0..90 {
        trial.run(1);
        let forces = trial.ids[..5].iter().map(|&id| trial.world.contact_force(id).unwrap());
        impulse += forces.map(|force| wide(force.normal) + wide(force.friction)).sum::<DVec3>() / 60.0;
    }
    let totals = trial.world.read_totals().wait().unwrap();
    near_vector(impulse + DVec3::from(totals.momentum), DVec3::NEG_Y * totals.mass * G * 1.5, 1e-4 * totals.mass * G);
}
