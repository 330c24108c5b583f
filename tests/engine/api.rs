//! What the API accepts and refuses.

use jostle::{BodyDefinition, Settings, Shape, World};

use crate::support::*;

on_both!(invalid_bodies_change_nothing, empty_world_steps, contacts_can_be_read, groups_and_worlds_keep_bodies_apart);

fn invalid_bodies_change_nothing(backend: Backend) {
    let good = || ball(0.5, [0.0; 3]);
    let mut trial = backend.start(earth(), [good()]);
    for (name, bad) in [
        ("radius", ball(-1.0, [0.0; 3])),
        ("half_extents", brick([1.0, 0.0, 1.0], [0.0; 3])),
        ("position", good().with_position([0.0, f32::NAN, 0.0])),
        ("position", good().with_position([2e7, 0.0, 0.0])),
        ("rotation", good().with_rotation([0.0; 4])),
        ("linear_velocity", good().with_linear_velocity([f32::INFINITY; 3])),
        ("mass", good().with_mass(0.0)),
        ("density", good().with_density(-1.0)),
        ("friction", good().with_friction(-0.1)),
        ("restitution", good().with_restitution(1.1)),
        ("kind", BodyDefinition::dynamic(Shape::plane())),
    ] {
        assert_eq!(refused(trial.world.insert_batch([good(), bad])), name);
    }
    assert_eq!(trial.run(1).len(), 1);
}

#[test]
fn invalid_settings_are_refused() {
    let refused = |settings: Settings| refused(World::reference(settings));
    assert_eq!(refused(earth().with_time_step(0.0)), "time_step");
    assert_eq!(refused(earth().with_substeps(0)), "substeps");
    assert_eq!(refused(earth().with_gravity([f32::NAN; 3])), "gravity");
}

fn empty_world_steps(backend: Backend) {
    let mut trial = backend.start(earth(), []);
    assert!(trial.run(3).is_empty());
    assert_eq!(trial.world.steps(), 3);
    assert!(trial.world.read_contacts().wait().unwrap().is_empty());
}

fn contacts_can_be_read(backend: Backend) {
    let mut trial = backend.start(earth(), [floor(), cube(0.5, [0.0, 0.49, 0.0])]);
    let [contact] = &trial.world.read_contacts().wait().unwrap()[..] else { panic!("one contact was expected") };
    assert_eq!(contact.bodies, [trial.ids[1], trial.ids[0]]);
    near_vector(wide(contact.normal), [0.0, 1.0, 0.0], 1e-6);
    assert_eq!(contact.points.len(), 4);
    for point in &contact.points {
        near(point.separation.into(), -0.01, 1e-6);
        near_vector(wide(point.arm).abs(), [0.5; 3], 1e-6);
    }
}

fn groups_and_worlds_keep_bodies_apart(backend: Backend) {
    let at = |x: f64| ball(0.5, [x, 0.5, 0.0]);
    let bodies = [
        floor().with_collision_groups(2, 1),
        at(0.0),
        at(2.0).with_world(1),
        at(4.0).with_collision_groups(4, 2),
        at(6.0).with_collision_groups(1, 1),
    ];
    let fell: Vec<_> = backend.start(earth(), bodies).run(30)[1..].iter().map(|state| state.position.y < 0.0).collect();
    assert_eq!(fell, [false, true, true, true]);
}
