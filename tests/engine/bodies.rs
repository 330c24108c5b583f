//! Locks, given inertias and centres of mass, changes of kind, and whole columns.

use glam::{DVec3, Quat, Vec3};
use jostle::{BodyDefinition, BodyKind, BodyStatus, Change, Error, JointDefinition, Settings, Shape};

use crate::support::*;

on_both!(
    locked_capsule_slides_upright,
    locks_hold_their_own_axes_alone,
    hollow_ball_rolls_at_three_fifths_of_its_speed,
    weighted_ball_rights_itself,
    body_changes_its_kind_while_it_lives,
    joint_outlives_a_change_of_kind,
    columns_act_as_single_calls_or_not_at_all,
    bad_balance_is_named,
);

fn locked_capsule_slides_upright(backend: Backend) {
    let figure = BodyDefinition::dynamic(Shape::capsule(0.3, 0.6)).with_position([0.0, 0.9, 0.0]);
    let figure = figure.with_linear_velocity([4.0, 0.0, 0.0]).with_lock_rotation([true; 3]);
    let end = backend.start(earth(), [floor(), figure]).run(70)[1];
    near(end.position.x, 16.0 / G, 0.02);
    at_most(end.rotation.xyz().length(), 1e-5);
}

fn locks_hold_their_own_axes_alone(backend: Backend) {
    let tilted = brick([0.5, 0.2, 0.3], [0.0; 3]).with_rotation(turn([1.0, 2.0, 3.0], 50.0));
    let inertia = |axis: usize| tilted.inertia()[axis][axis];
    let axis = Quat::from_array(tilted.rotation()).inverse() * Vec3::Y;
    let about_y: f64 = (0..3).map(|own| inertia(own) * f64::from(axis[own] * axis[own])).sum();
    let mut trial = backend.start(space(), [tilted.clone().with_lock_rotation([true, false, true])]);
    trial.world.apply_angular_impulse(trial.ids[0], [30.0, 20.0, -40.0]).unwrap();
    near_vector(trial.run(60)[0].spin, [0.0, 20.0 / about_y, 0.0], 2e-3);
}

fn hollow_ball_rolls_at_three_fifths_of_its_speed(backend: Backend) {
    let shell = ball(0.5, [0.0, 0.5, 0.0]).with_mass(6.0).with_inertia([1.0; 3]).with_linear_velocity([5.0, 0.0, 0.0]);
    near(backend.start(earth(), [floor(), shell]).run(60)[1].velocity.x, 3.0, 0.01);
}

fn weighted_ball_rights_itself(backend: Backend) {
    let toy = ball(0.5, [0.0, 0.5, 0.0]).with_centre_of_mass([0.3, 0.0, 0.0]).with_angular_damping(6.0);
    assert_eq!((toy.shape(), toy.centre_of_mass()), (&Shape::sphere(0.5), [0.3, 0.0, 0.0]));
    let end = backend.start(earth(), [floor(), toy]).run(360)[1];
    near_vector(end.rotation * DVec3::X, DVec3::NEG_Y, 0.01);
    near_vector(end.position, [0.25 * std::f64::consts::PI, 0.5, 0.0], 0.02);
}

fn body_changes_its_kind_while_it_lives(backend: Backend) {
    let bodies = [floor(), block([0.5; 3], [0.0, 3.0, 0.0]).with_tag(u64::MAX), cube(0.3, [0.0, 3.8, 0.0])];
    let mut trial = backend.start(Settings::default(), bodies);
    let shelf = trial.ids[1];
    trial.run(60);
    trial.world.modify(trial.ids[2], |body| body.with_tag(7)).unwrap();
    trial.run(1);
    assert_eq!(trial.world.read_state(trial.ids[2]).wait().unwrap().status, BodyStatus::Asleep);
    trial.world.set_kind(shelf, BodyKind::Dynamic).unwrap();
    trial.run(12)[1..].iter().for_each(|state| near(state.velocity.y, -0.2 * G, 0.01));
    trial.world.set_kind(shelf, BodyKind::Kinematic).unwrap();
    trial.run(12)[1..].iter().for_each(|state| near(state.velocity.y, -0.2 * G, 0.01));
    trial.world.set_kind(shelf, BodyKind::Static).unwrap();
    let (start, end) = (trial.run(0), trial.run(60));
    assert!(end[1] == start[1] && end[1].velocity == DVec3::ZERO);
    near(end[2].position.y - end[1].position.y, 0.8, 2e-3);
    assert_eq!(trial.world.bodies().map(|(_, body)| body.tag()).collect::<Vec<_>>(), [0, u64::MAX, 7]);
    assert_eq!(refused(trial.world.set_kind(trial.ids[0], BodyKind::Dynamic)), "kind");
}

fn joint_outlives_a_change_of_kind(backend: Backend) {
    let mut trial = backend.start(earth(), [block([0.1; 3], [0.0; 3]), cube(0.2, [1.0, 0.0, 0.0])]);
    trial.world.insert_joint(JointDefinition::ball([trial.ids[0], trial.ids[1]], Vec3::ZERO)).unwrap();
    trial.run(10);
    trial.world.set_kind(trial.ids[1], BodyKind::Static).unwrap();
    assert_eq!(trial.run(0), trial.run(10));
    trial.world.set_kind(trial.ids[1], BodyKind::Dynamic).unwrap();
    let end = trial.run(30)[1].position;
    near(end.length(), 1.0, 1e-3);
    at_most(end.y, -0.8);
}

fn columns_act_as_single_calls_or_not_at_all(backend: Backend) {
    let [mut columns, mut calls] =
        [(); 2].map(|()| backend.start(earth(), [floor(), cube(0.5, [0.0; 3]), ball(0.5, [0.0; 3])]));
    let (ids, places) = (&columns.ids.clone()[1..], [[0.0, 5.0, 0.0], [3.0, 5.0, 0.0]]);
    let (turns, vectors) = ([[0.0, 0.6, 0.0, 0.8], [0.0, 0.0, 0.0, 1.0]], [[1.0, 2.0, 3.0], [-4.0, 5.0, 6.0]]);
    let world = &mut columns.world;
    let changes = |row: usize| {
        let (place, vector) = (places[row], vectors[row]);
        let pose = Change::Pose(place.map(f64::from), turns[row]);
        [
            pose,
            Change::LinearVelocity(vector),
            Change::AngularVelocity(place),
            Change::Force(place),
            Change::Torque(vector),
        ]
        .map(|change| (ids[row], change))
    };
    world.change_batch((0..2).flat_map(changes)).unwrap();
    let mut after_a_sound_one =
        |id, change| refused(world.change_batch([(ids[0], Change::Force([9.0; 3])), (id, change)]));
    assert_eq!(after_a_sound_one(ids[1], Change::Pose([0.0; 3], [0.0; 4])), "rotation");
    assert_eq!(after_a_sound_one(ids[1], Change::Force([f32::NAN; 3])), "force");
    assert_eq!(after_a_sound_one(ids[1], Change::Target([0.0; 3], turns[0])), "kind");
    assert_eq!(after_a_sound_one(columns.ids[0], Change::LinearVelocity([1.0; 3])), "kind");
    for (row, &id) in ids.iter().enumerate() {
        let world = &mut calls.world;
        world.set_pose(id, places[row], turns[row]).unwrap();
        world.set_linear_velocity(id, vectors[row]).and(world.set_angular_velocity(id, places[row])).unwrap();
        world.apply_force(id, places[row]).and(world.apply_torque(id, vectors[row])).unwrap();
    }
    assert_eq!(columns.run(3), calls.run(3));
    let states = columns.world.read_states().wait().unwrap();
    let last = states.get(ids[1]).unwrap();
    assert_eq!(
        (states.ids(), states.positions()[2], states.rotations()[2]),
        (columns.ids, last.position, last.rotation)
    );
    assert_eq!(
        [states.linear_velocities()[2], states.angular_velocities()[2]],
        [last.linear_velocity, last.angular_velocity]
    );
    columns.world.remove(ids[1]).unwrap();
    assert_eq!(columns.world.change_batch(changes(1)), Err(Error::UnknownBody(ids[1])));
}

fn bad_balance_is_named(backend: Backend) {
    let good = || cube(0.5, [0.0; 3]);
    let Trial { mut world, ids } = backend.start(earth(), [good()]);
    for (name, bad) in [
        ("inertia", good().with_inertia([1.0, 1.0, 3.0])),
        ("inertia", good().with_inertia([1.0, 1.0, 0.0])),
        ("inertia", good().with_inertia([f32::NAN; 3])),
        ("inertia", floor().with_inertia([1.0; 3])),
        ("centre_of_mass", good().with_centre_of_mass([f32::INFINITY, 0.0, 0.0])),
        ("hit_speed", good().with_hit_events(-1.0)),
    ] {
        assert_eq!(refused(world.insert(bad)), name);
    }
    assert_eq!(refused(world.modify(ids[0], |body| body.with_inertia([-1.0; 3]))), "inertia");
    assert_eq!(refused(world.modify(ids[0], |body| body.with_centre_of_mass([f32::NAN; 3]))), "centre_of_mass");
    assert!(world.bodies().map(|(_, body)| body).eq([&good()]));
}
