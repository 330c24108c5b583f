//! Servos, twist limits and wheels, and what can be read of a joint.

use glam::{DVec3, Quat, Vec3, vec3};
use jostle::{BodyDefinition, BodyStatus, Error, Event, JointDefinition, JointId, Settings, Shape};

use crate::mechanisms::{arm, chained, slope};
use crate::support::*;

on_both!(
    servos_reach_their_targets_and_read_their_loads,
    servo_follows_a_target_that_changes_in_every_step,
    weak_servo_gives_way,
    new_target_wakes_a_servo,
    twist_is_limited,
    weld_breaks_at_its_torque,
    car_corners_with_its_wheels_upright,
    bad_drives_are_named_and_change_nothing,
    spring_with_no_damper_keeps_its_energy,
);

fn servo(joint: JointDefinition) -> JointDefinition {
    joint.with_spring(1e5, 1e4).with_target(0.0)
}

fn servos_reach_their_targets_and_read_their_loads(backend: Backend) {
    let (mut trial, joints) = arm(backend, 3, |hinge| servo(hinge).with_motor(0.0, 200.0));
    trial.world.set_joint_targets(joints.iter().map(|&joint| (joint, 0.4))).unwrap();
    let end = trial.run(120);
    near(slope(end[3]), 1.2, 2e-3);
    let (shoulder, torque) =
        (trial.world.read_joint(joints[0]).wait().unwrap(), end.iter().map(|link| 3.0 * G * link.position.x));
    near(shoulder.coordinate.into(), 0.4, 1e-3);
    near(shoulder.speed.into(), 0.0, 1e-3);
    near(shoulder.effort.into(), torque.sum(), 0.1);
    near_vector(wide(shoulder.force), [0.0, 9.0 * G, 0.0], 0.1);
    near_vector(wide(shoulder.torque), DVec3::Z * f64::from(shoulder.effort), 0.1);
}

fn servo_follows_a_target_that_changes_in_every_step(backend: Backend) {
    let (mut trial, joints) = arm(backend, 2, |hinge| hinge.with_spring(1e7, 1e4).with_target(0.0).with_name("joint"));
    assert_eq!([trial.world.joint_named("joint"), trial.world.joint_named("other")], [Some(joints[0]), None]);
    let mut asked = Vec::new();
    for target in (1..=60).map(|step| 0.5 * (0.05 * step as f32).sin()) {
        trial.world.set_joint_target(joints[1], target).and_then(|()| trial.world.step()).unwrap();
        asked.push((target, trial.world.read_joints(&joints[1..])));
    }
    for (target, reading) in asked {
        near(reading.wait().unwrap()[0].coordinate.into(), target.into(), 2e-3);
    }
}

/// With half of the level link's torque, it hangs where the cosine is a half.
fn weak_servo_gives_way(backend: Backend) {
    let mut trial = arm(backend, 1, |hinge| servo(hinge).with_spring(1e5, 0.0).with_motor(0.0, 3.679)).0;
    trial.world.modify(trial.ids[1], |link| link.with_angular_damping(16.0)).unwrap();
    near(slope(trial.run(360)[1]), -std::f64::consts::FRAC_PI_3, 0.01);
}

fn new_target_wakes_a_servo(backend: Backend) {
    let (mut trial, joints) = arm(backend, 2, servo);
    trial.world.set_settings(Settings::default()).unwrap();
    trial.run(90);
    assert_eq!(trial.world.read_state(trial.ids[2]).wait().unwrap().status, BodyStatus::Asleep);
    trial.world.set_joint_target(joints[0], 0.01).unwrap();
    near(slope(trial.run(60)[1]), 0.01, 1e-3);
}

fn twist_is_limited(backend: Backend) {
    for (spin, limit) in [(6.0, 0.5), (-6.0, -0.3)] {
        let limb = brick([0.3, 0.05, 0.1], [0.3, 0.0, 0.0]).with_angular_velocity([spin, 0.0, 0.0]);
        let (mut trial, joints) = chained(backend, space(), [limb], |_, ids| {
            JointDefinition::ball(ids, Vec3::ZERO).with_axis(Vec3::X).with_limits(0.0, 0.8).with_twist_limits(-0.3, 0.5)
        });
        near(2.0 * trial.run(30)[1].rotation.x.asin(), limit, 1e-3);
        near(trial.world.read_joint(joints[0]).wait().unwrap().twist.into(), limit, 1e-3);
    }
}

fn weld_breaks_at_its_torque(backend: Backend) {
    let events = |share: f32| {
        let beam = brick([1.0, 0.1, 0.1], [1.0, 0.0, 0.0]).with_mass(10.0);
        let weld = |_, ids| JointDefinition::fixed(ids, Vec3::ZERO).with_break_torque(share * 98.1);
        let mut trial = chained(backend, earth(), [beam], weld).0;
        trial.run(20);
        trial.world.take_events().unwrap()
    };
    assert_eq!(events(1.02), []);
    let [Event::JointBroke { torque, .. }] = events(0.98)[..] else { panic!("one break was expected") };
    near(torque.into(), 10.0 * G, 0.1);
}

/// Five bodies, facing x. The front wheels come first.
fn car(backend: Backend) -> (Trial, [JointId; 4]) {
    let hubs = [(1.25, 0.9), (1.25, -0.9), (-1.25, 0.9), (-1.25, -0.9)].map(|(x, z)| vec3(x, 0.35, z));
    let tyre = BodyDefinition::dynamic(Shape::cylinder(0.35, 0.1)).with_mass(20.0).with_friction(1.0);
    let tyre = tyre.with_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::Z));
    let chassis = brick([1.8, 0.15, 0.7], [0.0, 0.55, 0.0]).with_mass(1000.0);
    let bodies = [chassis].into_iter().chain(hubs.map(|hub| tyre.clone().with_position(hub)));
    let mut trial = backend.start(earth(), bodies.chain([floor().with_friction(1.0)]));
    let joints = std::array::from_fn(|wheel| {
        let joint = JointDefinition::wheel([trial.ids[0], trial.ids[wheel + 1]], hubs[wheel], Vec3::NEG_Z, Vec3::Y);
        trial.world.insert_joint(joint.with_suspension(60_000.0, 5000.0, [-0.1, 0.15])).unwrap()
    });
    (trial, joints)
}

fn car_corners_with_its_wheels_upright(backend: Backend) {
    let (mut trial, wheels) = car(backend);
    trial.run(90);
    for wheel in trial.world.read_joints(&wheels).wait().unwrap() {
        near(wheel.suspension.into(), 250.0 * G / 60_000.0, 5e-4);
    }
    // On a circle of 20 m to the left, each front wheel is square to its own radius.
    for (wheel, radius) in [(0, 20.9f32), (1, 19.1)] {
        trial.world.modify_joint(wheels[wheel], |joint| joint.with_steering((2.5 / radius).atan(), 3000.0)).unwrap();
    }
    trial.world.modify_joint(wheels[2], |joint| joint.with_motor(8.0 / 0.35, 700.0)).unwrap();
    for _ in 0..120 {
        for wheel in &trial.run(4)[1..5] {
            at_most((wheel.rotation * DVec3::Y).y.abs().asin().to_degrees(), 1.0);
        }
    }
    let (chassis, front) = (trial.run(0)[0], trial.world.read_joint(wheels[1]).wait().unwrap());
    near(chassis.spin.y, 8.0 / 20.9, 0.01);
    near(front.steering.into(), (2.5f64 / 19.1).atan(), 1e-3);
    near(front.speed.into(), chassis.spin.y * 19.1f64.hypot(2.5) / 0.35, 0.3);
}

fn bad_drives_are_named_and_change_nothing(backend: Backend) {
    let (Trial { mut world, ids }, joints) = arm(backend, 2, servo);
    let (pair, before) = ([ids[0], ids[2]], world.to_bytes().unwrap());
    let (hinge, ball) = (JointDefinition::hinge(pair, Vec3::ZERO, Vec3::Z), JointDefinition::ball(pair, Vec3::ZERO));
    let wheel = |up: Vec3| JointDefinition::wheel(pair, Vec3::ZERO, Vec3::Z, up);
    for (name, bad) in [
        ("target", servo(hinge.clone()).with_target(f32::INFINITY)),
        ("target", hinge.clone().with_target(1.0)),
        ("twist_limits", hinge.clone().with_twist_limits(-1.0, 1.0)),
        ("twist_limits", ball.with_twist_limits(4.0, 5.0)),
        ("break_torque", hinge.clone().with_break_torque(-1.0)),
        ("name", hinge.clone().with_name(" ")),
        ("steering", hinge.with_steering(0.1, 1.0)),
        ("up", wheel(Vec3::ONE)),
        ("suspension", wheel(Vec3::Y).with_suspension(-1.0, 0.0, [0.0; 2])),
        ("travel", wheel(Vec3::Y).with_suspension(1.0, 0.0, [0.1, -0.1])),
    ] {
        assert_eq!(refused(world.insert_joint(bad)), name);
    }
    assert_eq!(refused(world.set_joint_target(joints[0], f32::NAN)), "target");
    assert_eq!(refused(world.set_joint_targets([(joints[0], 1.0), (joints[1], f32::NAN)])), "target");
    assert!(world.to_bytes().unwrap() == before);
    world.remove_joint(joints[1]).unwrap();
    assert_eq!(world.read_joints(&joints).wait(), Err(Error::UnknownJoint(joints[1])));
}

fn spring_with_no_damper_keeps_its_energy(backend: Backend) {
    for frequency in [10.0f32, 100.0, 700.0, 3000.0] {
        let weight = cube(0.1, [0.0; 3]).with_mass(2.0).with_linear_velocity([1.0, 0.0, 0.0]);
        let mut trial = backend.start(space(), [block([0.1; 3], [0.0, 1.0, 0.0]), weight]);
        let slider = JointDefinition::slider([trial.ids[0], trial.ids[1]], [0.0; 3], [1.0, 0.0, 0.0]);
        trial.world.insert_joint(slider.with_spring(2.0 * frequency * frequency, 0.0)).unwrap();
        trial.run(30);
        let energy = |state: &State| state.velocity.x.powi(2) + (f64::from(frequency) * state.position.x).powi(2);
        near(trial.track(1, 40).iter().map(energy).sum::<f64>() / 40.0, 1.0, 0.1);
    }
}
