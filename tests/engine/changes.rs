//! Changing a world while it runs.

use glam::{DVec3, Quat};
use jostle::{Blast, BodyDefinition, BodyStatus, Error, Shape};

use crate::support::*;

on_both!(
    stale_ids_name_nothing,
    ten_thousand_come_and_go,
    changes_take_effect_in_order,
    impulse_at_a_point_follows_the_law,
    force_lasts_one_step_and_can_cancel_gravity,
    blast_falls_off_and_keeps_to_its_world,
    kinematic_body_reaches_its_target_and_stops,
    conveyor_groups_and_settings_can_change,
    placing_revives_a_body_that_was_set_aside,
);

fn stale_ids_name_nothing(backend: Backend) {
    let Trial { mut world, ids } = backend.start(earth(), [ball(0.5, [0.0; 3]), ball(0.5, [5.0, 0.0, 0.0])]);
    world.remove(ids[0]).unwrap();
    let heir = world.insert(cube(0.5, [9.0, 0.0, 0.0])).unwrap();
    assert!(heir.slot() == ids[0].slot() && heir != ids[0]);
    assert_eq!(world.apply_impulse(ids[0], [1.0; 3]), Err(Error::UnknownBody(ids[0])));
    assert_eq!(world.remove_batch([ids[1], ids[0]]), Err(Error::UnknownBody(ids[0])));
    assert!(world.apply_force(heir, [f32::NAN; 3]).is_err() && world.set_pose(heir, [0.0; 3], [0.0; 4]).is_err());
    assert!(
        world.modify(heir, |body| body.with_shape(Shape::plane())).is_err()
            && world.set_target(heir, [0.0; 3], Quat::IDENTITY).is_err()
    );
    assert_eq!((world.len(), world.read_state(heir).wait().unwrap().position), (2, [9.0, 0.0, 0.0]));
}

fn ten_thousand_come_and_go(backend: Backend) {
    let mut trial = backend.start(earth(), [floor(), cube(0.5, [0.0, 0.5, 0.0])]);
    for round in 1..3 {
        let ids =
            trial.world.insert_batch(lattice(50, 4, 1.1).map(|point| ball(0.5, point + DVec3::X * 100.0))).unwrap();
        assert_eq!(trial.run(2).len(), 10_002);
        trial.world.remove_batch(ids).unwrap();
        near(trial.run(2)[1].position.y, 0.5, 1e-3);
        assert_eq!((trial.world.len(), trial.world.revision()), (2, 2 + 20_000 * round));
    }
}

fn changes_take_effect_in_order(backend: Backend) {
    let mut trial = backend.start(space(), [ball(0.5, [0.0; 3]).with_mass(2.0)]);
    let (world, id) = (&mut trial.world, trial.ids[0]);
    world.apply_impulse(id, [100.0, 0.0, 0.0]).unwrap();
    world.set_linear_velocity(id, [1.0, 0.0, 0.0]).unwrap();
    world.set_pose(id, [0.0, 7.0, 0.0], Quat::IDENTITY).unwrap();
    world.apply_blast(Blast::new([0.0, 6.0, 0.0], 2.0, 8.0)).unwrap();
    world.apply_impulse(id, [0.0, 0.0, 6.0]).unwrap();
    near_vector(trial.run(60)[0].position, [1.0, 11.0, 3.0], 1e-4);
}

fn impulse_at_a_point_follows_the_law(backend: Backend) {
    let mut trial = backend.start(space(), [cube(0.5, [3.0, 0.0, 0.0]).with_mass(6.0)]);
    trial.world.apply_impulse_at(trial.ids[0], [0.0, 0.0, 12.0], [3.5, 0.0, 0.0]).unwrap();
    trial.world.apply_angular_impulse(trial.ids[0], [2.0, 0.0, 0.0]).unwrap();
    let state = trial.run(0)[0];
    near_vector(state.velocity, [0.0, 0.0, 2.0], 1e-6);
    near_vector(state.spin, [2.0, -6.0, 0.0], 1e-5);
}

fn force_lasts_one_step_and_can_cancel_gravity(backend: Backend) {
    let mut trial = backend.start(earth(), [cube(0.5, [0.0; 3]).with_mass(6.0)]);
    let id = trial.ids[0];
    for _ in 0..60 {
        // A couple of 1 N m about y, and as much again as a torque.
        for side in [-1.0, 1.0] {
            trial.world.apply_force_at(id, [0.0, 3.0 * 9.81, -side], [0.5 * side, 0.0, 0.0]).unwrap();
        }
        trial.world.apply_torque(id, [0.0, 1.0, 0.0]).unwrap();
        trial.world.step().unwrap();
    }
    let state = trial.run(0)[0];
    near_vector(state.position, [0.0; 3], 1e-4);
    near_vector(state.spin, [0.0, 2.0, 0.0], 1e-3);
    near(trial.run(6)[0].velocity.y, -0.1 * G, 1e-4);
}

fn blast_falls_off_and_keeps_to_its_world(backend: Backend) {
    let mut trial = backend.start(
        space(),
        [
            ball(0.1, [1.0, 0.0, 0.0]),
            cube(0.4, [0.0, 0.0, -3.0]),
            ball(0.1, [5.0, 0.0, 0.0]),
            ball(0.1, [1.0, 0.0, 0.0]).with_world(1),
        ],
    );
    trial.world.apply_blast(Blast::new([0.0; 3], 4.0, 8.0)).unwrap();
    for (state, wanted) in trial.run(0).iter().zip([[6.0, 0.0, 0.0], [0.0, 0.0, -2.0], [0.0; 3], [0.0; 3]]) {
        near_vector(state.velocity, wanted, 1e-5);
    }
}

fn kinematic_body_reaches_its_target_and_stops(backend: Backend) {
    let mut trial = backend.start(space(), [BodyDefinition::kinematic(Shape::cube(0.5)), ball(0.5, [1.0, 0.0, 0.0])]);
    let rotation = turn([1.0, 0.0, 0.0], 30.0);
    trial.world.set_target(trial.ids[0], [0.1, 0.0, 0.0], rotation).unwrap();
    for steps in [1, 5] {
        let end = trial.run(steps);
        near_vector(end[0].position, [0.1, 0.0, 0.0], 1e-6);
        at_most((end[0].rotation - rotation.as_dquat()).length(), 1e-5);
        near(end[1].velocity.x, 6.0, 0.05);
    }
}

fn conveyor_groups_and_settings_can_change(backend: Backend) {
    let mut trial = backend
        .start(jostle::Settings::default(), [block([9.0, 0.5, 9.0], [0.0, -0.5, 0.0]), cube(0.2, [0.0, 0.2, 0.0])]);
    trial.run(60);
    trial.world.modify(trial.ids[0], |belt| belt.with_surface_velocity([0.0, 0.0, 0.7])).unwrap();
    near_vector(trial.run(60)[1].velocity, [0.0, 0.0, 0.7], 1e-3);
    trial.world.modify(trial.ids[1], |body| body.with_collision_groups(1, 0)).unwrap();
    trial.world.set_settings(earth().with_gravity([0.0, -2.0, 0.0]).with_time_step(0.01)).unwrap();
    near(trial.run(50)[1].velocity.y, -1.0, 1e-3);
    near(trial.world.time(), 2.5, 1e-9);
}

fn placing_revives_a_body_that_was_set_aside(backend: Backend) {
    let mut trial = backend.start(earth(), [ball(0.5, [0.0; 3]).with_linear_velocity([9e8, 0.0, 0.0])]);
    trial.run(2);
    assert_eq!(trial.world.read_state(trial.ids[0]).wait().unwrap().status, BodyStatus::SetAside);
    trial.world.set_linear_velocity(trial.ids[0], [0.0; 3]).unwrap();
    trial.world.set_pose(trial.ids[0], [0.0; 3], Quat::IDENTITY).unwrap();
    near(trial.run(60)[0].velocity.y, -G, 1e-3);
}
