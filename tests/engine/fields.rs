//! Wind, water and blasts, against closed forms.

use std::f64::consts::PI;

use glam::{DVec3, Quat, Vec3};
use jostle::{BodyDefinition, Field, Part, Settings, Shape, Up, World};

use crate::support::*;

on_both!(
    wind_sets_a_terminal_speed,
    every_shape_floats_by_its_density,
    waters_lie_on_each_other_in_any_order,
    open_boat_floats_by_what_it_holds,
    raft_bobs_at_its_own_period,
    lightest_things_stay_calm,
    blast_pushes_by_area_and_distance,
    field_wakes_what_it_reaches_and_no_more,
    fields_are_saved_and_rolled_back,
);

fn start(
    backend: Backend,
    settings: Settings,
    bodies: impl IntoIterator<Item = BodyDefinition>,
    fields: &[Field],
) -> Trial {
    let mut trial = backend.start(settings, bodies);
    trial.world.set_fields(fields.to_vec()).unwrap();
    trial
}

fn wind_sets_a_terminal_speed(backend: Backend) {
    let bodies = [ball(0.02, [0.0; 3]).with_mass(0.0005), brick([0.1, 0.001, 0.2], [5.0, 0.0, 0.0]).with_mass(0.01)];
    let states = start(backend, earth(), bodies, &[Field::wind([0.0, 1.0, 0.0]).with_drag(0.8)]).run(200);
    for (state, [mass, area]) in states.iter().zip([[0.0005, PI * 4e-4], [0.01, 0.08]]) {
        near_vector(state.velocity, [0.0, 1.0 - (2.0 * mass * G / (1.2 * 0.8 * area)).sqrt(), 0.0], 1e-3);
    }
}

/// It spans both levels: 0.2 m of it is in the oil, and 0.24 m in the water.
fn waters_lie_on_each_other_in_any_order(backend: Backend) {
    let raft = brick([1.0, 0.25, 1.0], [0.0; 3]).with_density(800.0).with_linear_damping(3.0);
    let fields = [Field::water(0.2).with_density(800.0), Field::water(0.0)];
    near(start(backend, earth(), [raft], &fields).run(240)[0].position.y, 0.01, 1e-3);
}

fn open_boat_floats_by_what_it_holds(backend: Backend) {
    let walls =
        Shape::cuboid([1.0, 0.25, 0.5]).triangles().into_iter().filter(|own| own.iter().any(|corner| corner[1] < 0.0));
    let boat = BodyDefinition::dynamic(Shape::mesh(walls).unwrap()).with_mass(250.0).with_linear_damping(3.0);
    let state = start(backend, earth(), [boat], &[Field::water(0.0)]).run(240)[0];
    near(state.position.y, 0.125, 0.005);
    at_most((state.rotation * DVec3::Y).distance(DVec3::Y), 0.01);
}

/// Each is symmetric about its centre, so at half the water's density that lies on the level. Here z is up.
fn every_shape_floats_by_its_density(backend: Backend) {
    let ends = [-0.4, 0.4].map(|x| Part::new(Shape::sphere(0.3)).with_position([x, 0.0, 0.0]));
    let shapes = [
        Shape::sphere(0.3),
        Shape::cuboid([0.5, 0.4, 0.1]),
        Shape::capsule(0.2, 0.4),
        Shape::cylinder(0.3, 0.6),
        Shape::hull(Vec3::AXES.into_iter().flat_map(|axis| [axis * 0.4, axis * -0.4])).unwrap(),
        Shape::compound(ends).unwrap(),
    ];
    let afloat = |(index, shape): (usize, Shape)| {
        let body = BodyDefinition::dynamic(shape).with_position([3.0 * index as f32, 0.0, 2.2]).with_density(500.0);
        body.with_rotation(turn([1.0, 1.0, 0.0], 15.0)).with_linear_damping(3.0).with_angular_damping(3.0)
    };
    let stone = cube(0.2, [-3.0, 0.0, 1.0]).with_density(2500.0).with_contact_force(true);
    let bodies = shapes.into_iter().enumerate().map(afloat).chain([stone, floor().with_rotation(Up::Z.rotation())]);
    let mut trial = start(backend, earth().with_up(Up::Z), bodies, &[Field::water(2.0)]);
    let states = trial.run(240);
    states[..6].iter().for_each(|state| near(state.position.z, 2.0, 1e-3));
    at_most((states[1].rotation * DVec3::Z).truncate().length(), 0.005);
    trial.world.wait().unwrap();
    near(trial.world.contact_force(trial.ids[6]).unwrap().normal[2].into(), 1500.0 * 0.064 * G, 1.0);
}

fn raft_bobs_at_its_own_period(backend: Backend) {
    let raft = || [brick([2.0, 0.5, 2.0], [0.0, -0.05, 0.0]).with_density(600.0)];
    let track = start(backend, earth(), raft(), &[Field::water(0.0).with_drag(0.0)]).track(0, 120);
    for (step, state) in track.iter().enumerate() {
        near(state.position.y, -0.1 + 0.05 * ((G / 0.6).sqrt() * (step + 1) as f64 / 60.0).cos(), 1e-3);
    }
    // By default the waves that it makes calm it.
    let last = start(backend, earth(), raft(), &[Field::water(0.0)]).track(0, 400).split_off(300);
    at_most(greatest(last.iter().map(|state| (state.position.y + 0.1).abs())), 0.005);
}

fn lightest_things_stay_calm(backend: Backend) {
    let bodies = [
        ball(0.01, [0.0, -3.0, 0.0]).with_density(1.0),
        brick([0.5, 0.001, 0.5], [3.0, 0.002, 0.0]).with_density(20.0),
    ];
    let mut trial = start(
        backend,
        earth(),
        bodies,
        &[Field::water(0.0).with_velocity([0.2, 0.0, 0.0]), Field::wind([0.2, 0.0, 0.0])],
    );
    let states = trial.run(120);
    near_vector(states[0].velocity, [0.2, (8.0 / 3.0 * 0.01 * 0.999 * G / 0.5).sqrt(), 0.0], 2e-3);
    near(states[1].position.y, 0.00096, 1e-4);
    at_most(states[1].velocity.y.abs() + states[1].spin.length(), 1e-3);
}

fn blast_pushes_by_area_and_distance(backend: Backend) {
    let tilted = cube(0.1, [0.0, 0.0, 4.0]).with_rotation(Quat::from_rotation_y(0.25 * std::f32::consts::PI));
    let bodies = [ball(0.1, [2.0, 0.0, 0.0]), tilted, ball(0.1, [0.0, 11.0, 0.0]), ball(0.1, [1.0; 3]).with_world(1)];
    let blast = Field::blast([0.0; 3], 10.0, 100.0).with_times(1.0, f64::INFINITY).with_world(0);
    let mut trial = start(backend, space().with_sleep(true), bodies.map(|body| body.with_mass(2.0)), &[blast]);
    assert!(trial.run(60).iter().all(|state| state.velocity == DVec3::ZERO));
    let speeds = [DVec3::X * 40.0 * PI * 0.01, DVec3::Z * 30.0 * 0.04 * 2f64.sqrt(), DVec3::ZERO, DVec3::ZERO];
    trial.run(5).iter().zip(speeds).for_each(|(state, wanted)| near_vector(state.velocity, wanted, 1e-4));
    assert!(trial.world.fields().is_empty());
}

fn field_wakes_what_it_reaches_and_no_more(backend: Backend) {
    let boxes = [0.0, 10.0, 20.0].map(|x| cube(0.5, [x, 0.5, 0.0]).with_density(100.0));
    let pool = Field::water(2.0).with_region(Shape::cuboid([1.0; 3]), [10.0, 1.0, 0.0]).with_times(1.0, 4.0);
    let mut trial = start(backend, Settings::default(), boxes.into_iter().chain([floor()]), &[pool]);
    let asleep = |trial: &mut Trial, steps: usize| (trial.run(steps), trial.world.report().asleep);
    assert_eq!((asleep(&mut trial, 59).1, asleep(&mut trial, 3).1), (3, 2));
    let gale = Field::wind([0.0, 0.0, 60.0]).with_region(Shape::cylinder(2.0, 2.0), [20.0, 0.0, 0.0]);
    trial.world.add_field(gale).unwrap();
    assert_eq!(asleep(&mut trial, 1).1, 1);
    let states = trial.run(170);
    assert!(states[0].position.z == 0.0 && states[1].position.y > 1.8 && states[2].position.z > 1.0, "{states:?}");
    at_most(trial.run(120)[1].position.y, 0.9);
    assert_eq!(refused(trial.world.add_field(Field::wind([f32::NAN; 3]))), "velocity");
    assert_eq!(refused(trial.world.set_fields(vec![Field::water(0.0); 257])), "fields");
}

fn fields_are_saved_and_rolled_back(backend: Backend) {
    let fields = [
        Field::wind([9.0, 0.0, 0.0]).with_times(0.3, 0.5),
        Field::water(1.0),
        Field::blast([0.0; 3], 9.0, 900.0).with_times(0.4, 9.0),
    ];
    let mut trial = start(backend, Settings::default(), heap(2, 2, 1), &fields);
    trial.run(10);
    let (bytes, checkpoint) = (trial.world.to_bytes().unwrap(), trial.world.checkpoint().unwrap());
    let states = trial.run(25);
    trial.world.roll_back(&checkpoint).unwrap();
    let mut resumed = Trial { world: World::from_bytes(backend.gpu(), &bytes).unwrap(), ids: Vec::new() };
    assert!(resumed.world.fields() == fields && resumed.run(25) == states && trial.run(25) == states);
}
