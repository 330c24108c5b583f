//! What robots' joints and links have: armature, friction, plain forces, couplings, a zero, products of inertia and exclusions.

use glam::{DMat3, DVec3, Vec3};
use jostle::{BodyDefinition, BodyId, FrictionRule, JointDefinition, JointId, JointReading, Shape, World};

use crate::support::*;

on_both!(
    plain_force_meets_the_armature,
    armature_keeps_its_rate_through_a_blow_and_takes_one_that_is_set,
    dry_friction_holds_and_slips_beside_a_capped_servo,
    passive_spring_acts_beyond_the_cap_and_counts_from_the_zero,
    coupled_joints_load_each_other,
    motor_turns_a_follower_that_friction_holds,
    coupling_works_in_a_loop,
    joint_that_starts_beyond_a_limit_is_not_flung,
    jaws_that_start_inside_each_other_open,
    joints_place_their_bodies,
    products_of_inertia_turn_a_body,
    members_exclude_each_other,
    friction_follows_its_rule,
    robot_resumes_with_the_same_bits,
    bad_couplings_are_named,
);

/// kg m², of each wheel about its axle.
const MOMENT: f64 = 2.0;

/// A frame that is fixed to the ground, and wheels that nothing touches, each on a hinge about z.
fn wheels(
    backend: Backend,
    count: usize,
    tune: impl Fn(JointDefinition, &[JointId]) -> JointDefinition,
) -> (Trial, Vec<JointId>) {
    let wheel = |x: usize| ball(0.1, [x as f64, 0.0, 0.0]).with_mass(3.0).with_inertia([MOMENT as f32; 3]);
    let bodies = [block([0.1; 3], [0.0, -2.0, 0.0]), cube(0.1, [0.0, -1.0, 0.0])];
    let mut trial = backend.start(space(), bodies.into_iter().chain((0..count).map(wheel)));
    let ids = trial.ids.clone();
    trial.world.insert_joint(JointDefinition::fixed([ids[0], ids[1]], [0.0, -1.0, 0.0])).unwrap();
    let mut joints = Vec::new();
    for x in 0..count {
        let hinge = JointDefinition::hinge([ids[1], ids[x + 2]], Vec3::X * x as f32, Vec3::Z);
        joints.push(trial.world.insert_joint(tune(hinge, &joints)).unwrap());
    }
    (trial, joints)
}

fn after(trial: &mut Trial, steps: usize, joints: &[JointId]) -> Vec<JointReading> {
    trial.run(steps);
    trial.world.read_joints(joints).wait().unwrap()
}

fn plain_force_meets_the_armature(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 1, |hinge, _| hinge.with_force(5.0).with_armature(8.0));
    let reading = after(&mut trial, 60, &joints)[0];
    near(reading.speed.into(), 5.0 / (MOMENT + 8.0), 1e-4);
    near(reading.effort.into(), 5.0, 1e-3);
    trial.world.set_joint_forces([(joints[0], -10.0)]).unwrap();
    near(after(&mut trial, 60, &joints)[0].speed.into(), -0.5, 1e-4);

    let mut trial = backend.start(earth(), [block([0.1; 3], [5.0, 0.0, 0.0]), cube(0.1, [0.0; 3]).with_mass(1.0)]);
    let slider = JointDefinition::slider([trial.ids[0], trial.ids[1]], [0.0; 3], Vec3::Y).with_armature(3.0);
    let joints = [trial.world.insert_joint(slider.with_coordinate(2.0)).unwrap()];
    let reading = after(&mut trial, 60, &joints)[0];
    near(reading.speed.into(), -G / 4.0, 1e-3);
    near(reading.coordinate.into(), 2.0 - G / 8.0, 0.01);
}

fn armature_keeps_its_rate_through_a_blow_and_takes_one_that_is_set(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 1, |hinge, _| hinge.with_armature(8.0));
    trial.run(1);
    trial.world.apply_angular_impulse(trial.ids[2], [0.0, 0.0, 5.0]).unwrap();
    near(after(&mut trial, 5, &joints)[0].speed.into(), 0.5, 1e-4);
    trial.world.set_angular_velocity(trial.ids[2], [0.0, 0.0, 3.0]).unwrap();
    near(after(&mut trial, 5, &joints)[0].speed.into(), 3.0, 1e-4);
}

fn dry_friction_holds_and_slips_beside_a_capped_servo(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 3, |hinge, earlier| {
        let servo = hinge.with_friction(2.0).with_spring(1e3, 0.0).with_target(50.0);
        servo.with_motor(0.0, [1.9, 3.0, 3.0][earlier.len()]).with_limits(-1.0, [9.0, 9.0, 0.1][earlier.len()])
    });
    let readings = after(&mut trial, 60, &joints);
    near(readings[0].coordinate.into(), 0.0, 1e-5);
    near(readings[1].speed.into(), 1.0 / MOMENT, 2e-3);
    near(readings[2].coordinate.into(), 0.1, 1e-4);
    trial.world.set_joint_target(joints[2], -50.0).unwrap();
    near(after(&mut trial, 60, &joints)[2].speed.into(), -1.0 / MOMENT, 3e-3);
}

fn passive_spring_acts_beyond_the_cap_and_counts_from_the_zero(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 1, |hinge, _| {
        let servo = hinge.with_spring(1e3, 0.0).with_target(50.0).with_motor(0.0, 40.0);
        servo.with_coordinate(7.0).with_passive_spring(200.0, 40.0, 6.0)
    });
    near(after(&mut trial, 0, &joints)[0].coordinate.into(), 7.0, 1e-5);
    near(after(&mut trial, 120, &joints)[0].coordinate.into(), 6.2, 1e-3);
    near(trial.run(0)[2].rotation.to_scaled_axis().z, -0.8, 1e-3);
}

fn coupled_joints_load_each_other(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 4, |hinge, earlier| match *earlier {
        [] => hinge.with_force(30.0),
        [first] => hinge.with_coordinate(0.2).with_coupling([(first, -2.0)], 0.2),
        [_, second] => hinge.with_coordinate(0.3).with_coupling([(second, 1.5)], 0.0),
        _ => hinge.with_coordinate(0.2).with_coupling([(earlier[0], 3.0), (earlier[1], 1.0)], 0.0),
    });
    let (readings, speed) = (after(&mut trial, 60, &joints), 30.0 / (MOMENT * (1.0 + 4.0 + 9.0 + 1.0)));
    for (reading, ratio) in readings.iter().zip([1.0, -2.0, -3.0, 1.0]) {
        near(reading.speed.into(), ratio * speed, 1e-3);
        near(wide(reading.torque).length(), (ratio * speed * MOMENT).abs(), 0.02);
    }
    near(readings[1].coordinate.into(), 0.2 - 2.0 * f64::from(readings[0].coordinate), 1e-4);

    // Its slot passes to another joint, which leads nothing.
    let old = trial.world.joint_definition(joints[0]).unwrap().clone();
    trial.world.remove_joint(joints[0]).unwrap();
    trial.world.insert_joint(old).unwrap();
    assert_eq!(trial.world.joint_definition(joints[1]).unwrap().coupling(), None);
    near(after(&mut trial, 30, &joints[1..])[1].speed.into(), -3.0 * speed, 1e-3);
}

fn motor_turns_a_follower_that_friction_holds(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 2, |hinge, earlier| match *earlier {
        [first] => hinge.with_friction(5.0).with_coupling([(first, 2.0)], 0.0),
        _ => hinge.with_motor(1.0, 100.0),
    });
    let readings = after(&mut trial, 30, &joints);
    near(readings[1].speed.into(), 2.0, 1e-3);
    near(readings[0].effort.into(), 10.0, 0.05);
}

fn coupling_works_in_a_loop(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 2, |hinge, earlier| match *earlier {
        [first] => hinge.with_coupling([(first, 2.0)], 0.0),
        _ => hinge.with_force(10.0),
    });
    let bearing = JointDefinition::ball([trial.ids[1], trial.ids[3]], [1.0, 0.0, 0.5]);
    trial.world.insert_joint(bearing).unwrap();
    let readings = after(&mut trial, 60, &joints);
    near(readings[0].speed.into(), 1.0, 5e-3);
    near(readings[1].coordinate.into(), 2.0 * f64::from(readings[0].coordinate), 1e-3);
}

fn joint_that_starts_beyond_a_limit_is_not_flung(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 1, |hinge, _| hinge.with_limits(0.07, 3.0));
    trial.world.set_settings(space().with_time_step(0.002)).unwrap();
    let reading = after(&mut trial, 50, &joints)[0];
    assert!(reading.coordinate > 0.07);
    at_most(reading.speed.into(), 1.5);
}

/// They slide along x, and overlap least along y, in which they cannot move.
fn jaws_that_start_inside_each_other_open(backend: Backend) {
    [true, false].into_iter().for_each(|are_kin| open_jaws(backend, are_kin));
}

/// Jaws that are not kin each hang from the ground.
fn open_jaws(backend: Backend, are_kin: bool) {
    let jaw = |y: f64| brick([0.01, 0.004, 0.01], [0.0, y, 0.0]).with_mass(0.1).with_friction(1.0);
    let bodies = [block([0.01; 3], [0.0, 0.2, 0.0]), cube(0.02, [0.0, 0.1, 0.0]), jaw(0.0), jaw(0.005)];
    let mut trial = backend.start(earth().with_time_step(0.002), bodies);
    let ids = trial.ids.clone();
    trial.world.insert_joint(JointDefinition::fixed([ids[0], ids[1]], [0.0, 0.1, 0.0])).unwrap();
    let joints = [(2, 1.0), (3, -1.0)].map(|(jaw, way)| {
        let slider = JointDefinition::slider([ids[usize::from(are_kin)], ids[jaw]], [0.0; 3], Vec3::X * way)
            .with_limits(0.0, 0.04);
        trial.world.insert_joint(slider.with_spring(1000.0, 20.0).with_target(0.0).with_motor(0.0, 20.0)).unwrap()
    });
    at_most(wide(after(&mut trial, 100, &joints)[0].force).length(), 10.0);
    assert_eq!(trial.world.report().substeps, 4);
    trial.world.set_joint_targets(joints.map(|joint| (joint, 0.03))).unwrap();
    after(&mut trial, 100, &joints).iter().for_each(|reading| near(reading.coordinate.into(), 0.03, 1e-3));
}

fn joints_place_their_bodies(backend: Backend) {
    let mut trial = backend.start(space(), (0..4).map(|x| cube(0.1, [x.into(), 0.0, 0.0])));
    let pair = |first: usize| [trial.ids[first], trial.ids[first + 1]];
    let definitions = [
        JointDefinition::hinge(pair(0), [0.5, 0.0, 0.0], Vec3::Z).with_coordinate(1.0).with_armature(9.0),
        JointDefinition::slider(pair(1), [1.5, 0.0, 0.0], Vec3::X).with_coordinate(0.25),
        JointDefinition::fixed(pair(2), [2.5, 0.0, 0.0]),
    ];
    let joints = definitions.map(|joint| trial.world.insert_joint(joint).unwrap());
    trial.world.set_pose(trial.ids[0], [0.0, 0.0, 900.0], glam::Quat::IDENTITY).unwrap();
    trial.world.set_linear_velocity(trial.ids[0], [0.0, 0.0, 1.0]).unwrap();
    let angle = 1.0 + 2.5 * std::f32::consts::PI;
    let places = [(joints[0], angle, 2.0), (joints[1], 0.75, 3.0), (joints[2], 0.0, 0.0)];
    assert_eq!(refused(trial.world.place_joints([places[1], places[0]])), "joints");
    trial.world.place_joints(places).unwrap();
    let tip = trial.run(0)[3];
    near_vector(tip.position, [0.5, 3.0, 900.0], 1e-4);
    near_vector(tip.velocity, [-6.0, 3.0, 1.0], 1e-4);
    for (reading, (_, coordinate, speed)) in after(&mut trial, 0, &joints).iter().zip(places) {
        near(reading.coordinate.into(), coordinate.into(), 1e-4);
        near(reading.speed.into(), speed.into(), 1e-4);
    }
}

fn products_of_inertia_turn_a_body(backend: Backend) {
    let body = cube(0.5, [0.0; 3]).with_inertia([4.0, 5.0, 6.0]).with_products_of_inertia([1.0, -0.5, 0.7]);
    let tensor = DMat3::from_cols_array(&[4.0, 1.0, -0.5, 1.0, 5.0, 0.7, -0.5, 0.7, 6.0]);
    assert!(DMat3::from_cols_array_2d(&body.inertia()).abs_diff_eq(tensor, 1e-6));
    assert_eq!(refused(body.clone().with_products_of_inertia([4.0, 0.0, 0.0]).validate()), "inertia");
    let mut trial = backend.start(space(), [body]);
    trial.world.apply_angular_impulse(trial.ids[0], [3.0, 0.0, 0.0]).unwrap();
    near_vector(trial.run(0)[0].spin, tensor.inverse() * DVec3::X * 3.0, 1e-5);
}

fn members_exclude_each_other(backend: Backend) {
    let shelf = block([20.0, 0.1, 2.0], [0.0, -0.1, 0.0]).with_exclusions(7, 100, 1 << 3);
    // The shelf excludes the first, and the second the shelf. The third is another member, and the last of another assembly.
    let members = [(7, 3, 0), (7, 4, 1 << 100), (7, 4, 1 << 99), (8, 3, u128::MAX)];
    let cubes = (0..).zip(members).map(|(x, (assembly, member, excluded))| {
        cube(0.05, [x.into(), 0.05, 0.0]).with_exclusions(assembly, member, excluded)
    });
    let end = backend.start(earth(), [shelf].into_iter().chain(cubes)).run(60);
    for (cube, height) in end[1..].iter().zip([0.05 - G / 2.0, 0.05 - G / 2.0, 0.05, 0.05]) {
        near(cube.position.y, height, 0.03);
    }
}

fn friction_follows_its_rule(backend: Backend) {
    use FrictionRule::*;
    let cases =
        [(Mean, Mean, 0, 0.2), (Mean, Larger, 0, 0.4), (Larger, LargerOrNone, 0, 0.4), (Larger, Larger, 1, 0.1)];
    let cases = cases.into_iter().chain([(LargerOrNone, LargerOrNone, 0, 0.0), (Larger, LargerOrNone, 1, 0.0)]);
    let (mut bodies, mut wanted) = (Vec::new(), Vec::new());
    for (world, (below, above, priority, friction)) in (0..).zip(cases) {
        let slider = brick([0.5, 0.1, 0.5], [0.0, 0.1, 0.0]).with_linear_velocity([5.0, 0.0, 0.0]).with_friction(0.1);
        let pair = [
            floor().with_friction(0.4).with_friction_rule(below),
            slider.with_friction_rule(above).with_friction_priority(priority),
        ];
        bodies.extend(pair.map(|body| body.with_world(world)));
        wanted.push(5.0 - friction * G / 2.0);
    }
    for (pair, speed) in backend.start(earth(), bodies).run(30).chunks(2).zip(wanted) {
        near(pair[1].velocity.x, speed, 0.02);
    }
}

fn robot_resumes_with_the_same_bits(backend: Backend) {
    let (mut trial, joints) = wheels(backend, 2, |hinge, earlier| {
        let hinge = hinge.with_armature(3.0).with_friction(0.5).with_passive_spring(9.0, 1.0, 0.4).with_force(2.0);
        hinge.with_coordinate(0.1).with_coupling(earlier.iter().map(|&leader| (leader, 2.0)), -0.1)
    });
    let link = |body: BodyDefinition| {
        let body = body.with_products_of_inertia([0.1, 0.2, 0.0]).with_exclusions(3, 70, 1 << 90);
        body.with_friction_rule(FrictionRule::Larger).with_friction_priority(2)
    };
    trial.world.modify(trial.ids[3], link).unwrap();
    trial.run(10);
    let mut resumed = World::from_bytes(backend.gpu(), &trial.world.to_bytes().unwrap()).unwrap();
    assert_eq!(resumed.definition(trial.ids[3]).unwrap(), trial.world.definition(trial.ids[3]).unwrap());
    assert_eq!(resumed.joint_definition(joints[1]).unwrap(), trial.world.joint_definition(joints[1]).unwrap());
    (0..10).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.read_joints(&joints).wait().unwrap(), after(&mut trial, 10, &joints));
}

fn bad_couplings_are_named(backend: Backend) {
    let (mut trial, joints) =
        wheels(backend, 18, |hinge, earlier| hinge.with_coupling(earlier.get(1).map(|&id| (id, 1.0)), 0.0));
    let world = &mut trial.world;
    let follow = |world: &mut World, joint: usize, leaders: &[JointId]| {
        refused(world.modify_joint(joints[joint], |own| own.with_coupling(leaders.iter().map(|&id| (id, 1.0)), 0.0)))
    };
    assert_eq!(follow(world, 1, &joints[..1]), "coupling");
    assert_eq!(follow(world, 2, &joints[2..3]), "coupling");
    assert_eq!(follow(world, 9, &joints[..5]), "coupling's leaders");
    let lone: BodyId = world.insert(BodyDefinition::dynamic(Shape::sphere(0.1))).unwrap();
    let hinge = JointDefinition::hinge([trial.ids[0], lone], [0.0; 3], Vec3::Z);
    assert_eq!(refused(world.insert_joint(hinge.with_coupling([(joints[0], 1.0)], 0.0))), "coupling");
    let ball = JointDefinition::ball([trial.ids[0], lone], [0.0; 3]);
    assert_eq!(refused(world.insert_joint(ball.with_armature(1.0))), "armature");
}
