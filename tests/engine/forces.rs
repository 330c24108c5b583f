//! Torques, the list of contacts, and the maps of walls.

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, BodyId, Part, Settings, Shape, WallMap, World};

use crate::support::*;

on_both!(
    torque_is_about_the_origin_awake_and_asleep,
    paddle_does_the_work_that_friction_takes,
    list_has_each_contact_with_its_force,
    map_has_the_pressure_of_a_sleeper_and_of_a_bounce,
    wear_is_the_load_times_the_distance_slid,
    map_changes_no_result_and_resumes,
);

/// A strip of square metres along x, from x = -1.
fn strip(length: i32) -> BodyDefinition {
    mesh(sheet([length, 1], |x, z| vec3(x - 1.0, 0.0, z - 0.5)))
}

/// Over all triangles, of half a square metre each: the normal force, the friction, and the force times the distance slid.
fn totals(world: &mut World, id: BodyId) -> [f64; 3] {
    let WallMap { pressure, shear, wear, .. } = world.read_wall_map(id).wait().unwrap();
    [pressure, shear, wear].map(|values| values.into_iter().map(|value| 0.5 * f64::from(value)).sum())
}

fn torque_is_about_the_origin_awake_and_asleep(backend: Backend) {
    let off_centre =
        Shape::compound([Part::new(Shape::cuboid([5.0, 0.5, 5.0])).with_position([1.0, -0.5, 0.0])]).unwrap();
    for ground in [floor(), BodyDefinition::fixed(off_centre)] {
        let loads = [cube(0.5, [2.0, 0.5, 0.0]).with_mass(10.0), ball(0.5, [0.0, 0.5, 3.0]).with_mass(5.0)];
        let mut trial = backend.start(Settings::default(), [ground.with_contact_force(true)].into_iter().chain(loads));
        let check = |trial: &mut Trial, steps: usize| {
            trial.run(steps);
            near_vector(wide(trial.world.contact_force(trial.ids[0]).unwrap().torque), [15.0 * G, 0.0, -20.0 * G], 0.5);
        };
        check(&mut trial, 20);
        check(&mut trial, 60);
        // It is asked for only once they sleep.
        for asks in [false, true] {
            trial.world.modify(trial.ids[0], |body| body.with_contact_force(asks)).unwrap();
            trial.run(2);
        }
        check(&mut trial, 1);
    }
}

fn paddle_does_the_work_that_friction_takes(backend: Backend) {
    let table = BodyDefinition::kinematic(Shape::cylinder(3.0, 0.5)).with_position([0.0, -0.5, 0.0]);
    let table = table.with_angular_velocity([0.0, 1.0, 0.0]).with_contact_force(true);
    let fence = block([1.0, 0.1, 0.1], [2.0, 0.15, -0.2]).with_friction(0.0);
    let mut trial = backend.start(earth(), [table, fence, brick([0.1, 0.1, 0.1], [2.0, 0.1, 0.0]).with_mass(10.0)]);
    trial.run(30);
    near(trial.world.contact_force(trial.ids[0]).unwrap().torque[1].into(), -0.5 * 10.0 * G * 2.0, 2.0);
}

fn list_has_each_contact_with_its_force(backend: Backend) {
    let bodies = [
        floor(),
        cube(0.5, [1.0, 0.5, 0.0]).with_mass(10.0),
        ball(0.25, [1.0, 1.25, 0.0]).with_mass(2.0),
        ball(0.5, [4.0, 0.5, 0.0]).with_mass(1.0),
    ];
    let mut trial = backend.start(Settings::default(), bodies);
    for steps in [20, 60] {
        trial.run(steps);
        let loads = trial.world.read_contact_loads().wait().unwrap();
        let wanted = [([0, 1], 12.0, [1.0, 0.0, 0.0]), ([0, 3], 1.0, [4.0, 0.0, 0.0]), ([1, 2], 2.0, [1.0, 1.0, 0.0])];
        assert_eq!(loads.len(), wanted.len());
        for (load, (bodies, mass, point)) in loads.iter().zip(wanted) {
            assert_eq!(load.bodies, bodies.map(|index| trial.ids[index]));
            near_vector(load.point.into(), point, 1e-3);
            near_vector(wide(load.normal), DVec3::NEG_Y, 1e-4);
            near_vector(wide(load.force), DVec3::NEG_Y * mass * G, 0.01 * mass);
            assert!((0.0..1e-3).contains(&load.overlap));
        }
    }
}

fn map_has_the_pressure_of_a_sleeper_and_of_a_bounce(backend: Backend) {
    let bouncer = ball(0.2, [2.7, 0.2 + G / 8.0, -0.2]).with_mass(3.0).with_restitution(1.0);
    let mut trial =
        backend.start(Settings::default(), [strip(4), ball(0.2, [-0.3, 0.2, -0.2]).with_mass(2.0), bouncer]);
    trial.world.start_wall_map(trial.ids[0]).unwrap();
    // Three whole bounces, of a second each.
    trial.run(180);
    let map = trial.world.read_wall_map(trial.ids[0]).wait().unwrap();
    near(map.duration, 3.0, 1e-9);
    for (triangle, pressure) in map.pressure.into_iter().enumerate() {
        let mass = [(0, 2.0), (6, 3.0)].into_iter().find(|loaded| loaded.0 == triangle).map_or(0.0, |loaded| loaded.1);
        near(pressure.into(), mass * G / 0.5, 0.01 * mass * G);
    }
    assert_eq!(refused(trial.world.start_wall_map(trial.ids[1])), "wall_map");
    trial.world.stop_wall_map(trial.ids[0]).unwrap();
    assert_eq!(refused(trial.world.read_wall_map(trial.ids[0]).wait()), "wall_map");
}

fn wear_is_the_load_times_the_distance_slid(backend: Backend) {
    let slider = brick([0.3, 0.1, 0.3], [0.0, 0.1, 0.0]).with_mass(4.0).with_linear_velocity(Vec3::X * 6.0);
    let mut trial = backend.start(earth(), [strip(6), slider]);
    trial.world.start_wall_map(trial.ids[0]).unwrap();
    let distance = trial.run(60)[1].position.x;
    let [push, rub, wear] = totals(&mut trial.world, trial.ids[0]);
    near(push, 4.0 * G, 0.2);
    near(rub, 2.0 * G, 0.2);
    near(wear / (4.0 * G * distance), 1.0, 0.01);

    // A ball that rolls wears nothing.
    let roller = ball(0.2, [0.0, 0.2, 0.1])
        .with_mass(4.0)
        .with_linear_velocity(Vec3::X)
        .with_angular_velocity(Vec3::NEG_Z * 5.0);
    let mut trial = backend.start(earth(), [strip(6), roller]);
    trial.world.start_wall_map(trial.ids[0]).unwrap();
    trial.run(60);
    at_most(totals(&mut trial.world, trial.ids[0])[2], 0.01 * 4.0 * G);
}

fn map_changes_no_result_and_resumes(backend: Backend) {
    let grains =
        || lattice(3, 3, 0.25).map(|point| ball(0.1, point).with_linear_velocity(Vec3::X).with_restitution(0.5));
    let settings = Settings::default().with_contact_capacity(1);
    let [mut plain, mut mapped] =
        [(); 2].map(|()| backend.start(settings.clone(), [strip(4)].into_iter().chain(grains())));
    let id = mapped.ids[0];
    mapped.world.start_wall_map(id).unwrap();
    assert_eq!(plain.run(20), mapped.run(20));
    let mut resumed =
        Trial { world: World::from_bytes(backend.gpu(), &mapped.world.to_bytes().unwrap()).unwrap(), ids: Vec::new() };
    assert_eq!(resumed.run(20), mapped.run(20));
    assert_eq!(resumed.world.read_wall_map(id).wait().unwrap(), mapped.world.read_wall_map(id).wait().unwrap());
    assert!(totals(&mut mapped.world, id).iter().all(|&total| total > 0.0));
}
